// A daemon such as nginx or Redis leaves its session and writes over its environment, and so loses the mark. It keeps
// its resource limits. Linux has one that it does not enforce, on file locks, so a random number there tags a job.

import { randomInt } from "node:crypto";

export const newTag = (): number | undefined =>
  process.platform === "linux" ? randomInt(2 ** 40, 2 ** 48) : undefined;

/** For the start of a shell script. Shells do not agree on the limit's letter. */
export const settingTag = (tag: number | undefined): string =>
  tag ? `{ ulimit -S -x ${tag} || ulimit -S -w ${tag}; } 2>/dev/null; ` : "";

/** `limits` is the text of /proc/PID/limits. */
export const hasTag = (limits: string, tag: number): boolean =>
  /^Max file locks +(\d+) /m.exec(limits)?.[1] === String(tag);
