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

/** When a job starts by the clock. A part that is left out means every hour, or every day. */
export interface Calendar {
  minutes: number[];
  hours?: number[];
  /** 1 is Monday. */
  weekday?: 1;
}

const steps = (step: number, end: number): number[] => Array.from({ length: end / step }, (_, index) => index * step);

/** Undefined for an interval that does not repeat evenly. The full hour is avoided, when everyone else's jobs start. */
export function calendarOf(everyMs: number): Calendar | undefined {
  const [minutes, hours] = [everyMs / 60_000, everyMs / 3_600_000];
  if (Number.isInteger(minutes) && minutes < 60 && 60 % minutes === 0) return { minutes: steps(minutes, 60) };
  if (Number.isInteger(hours) && hours < 24 && 24 % hours === 0) return { minutes: [17], hours: steps(hours, 24) };
  if (hours === 24 || hours === 24 * 7) return { minutes: [17], hours: [2], weekday: hours === 24 ? undefined : 1 };
  return undefined;
}

const cronField = (values: number[] | undefined): string =>
  values?.[1] === undefined ? `${values?.[0] ?? "*"}` : `*/${values[1]}`;

/** The five fields of cron. */
export function cronTimes(everyMs: number): string {
  const times = calendarOf(everyMs);
  if (times) return `${cronField(times.minutes)} ${cronField(times.hours)} * * ${times.weekday ?? "*"}`;
  throw new Refusal(
    "cron cannot repeat evenly at that interval.",
    "Use minutes that divide an hour, hours that divide a day, or 7d.",
  );
}
