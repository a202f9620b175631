import { oneLine } from "../text.ts";

/** What to say of the programs that outlived a job. */
export const leftRunningWords = (programs: string[]): string =>
  `${oneLine(programs.join(", "))} ${programs.length > 1 ? "were" : "was"} left running, and ended with the call. A service stays up only if something else starts it, such as \`systemctl restart\`.`;
