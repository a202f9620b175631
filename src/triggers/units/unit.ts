import { Refusal } from "../../system/errors.ts";

/** What every scheduler is told. A unit calls the binary and holds no logic of its own. */
export interface Job {
  /** As in `proofloop-cart`. */
  label: string;
  command: string[];
  directory: string;
  /** The PATH that finds the agent and the checks, which a scheduler's own does not. */
  path: string;
  everyMs: number;
  /** The most that it could spend, in words. */
  cost: string;
}

export interface Unit {
  files: { name: string; text: string }[];
  /** What a person does to arm it. */
  arm: string;
}

export const xmlComment = (...lines: string[]): string => `<!-- ${lines.join("\n     ").replace(/-(?=-)/g, "- ")} -->`;

export const hashComment = (...lines: string[]): string => lines.join("\n").replace(/^/gm, "# ");

/** The five fields of cron. They avoid the full hour, when everyone else's jobs start. */
export function cronTimes(everyMs: number): string {
  const [minutes, hours] = [everyMs / 60_000, everyMs / 3_600_000];
  if (Number.isInteger(minutes) && minutes < 60 && 60 % minutes === 0) return `*/${minutes} * * * *`;
  if (Number.isInteger(hours) && hours < 24 && 24 % hours === 0) return `17 */${hours} * * *`;
  if (hours === 24 || hours === 24 * 7) return `17 2 * * ${hours === 24 ? "*" : "1"}`;
  throw new Refusal(
    "cron cannot repeat evenly at that interval.",
    "Use minutes that divide an hour, hours that divide a day, or 7d.",
  );
}
