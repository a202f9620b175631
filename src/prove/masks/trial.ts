import { statSync } from "node:fs";
import { type ParsedScript, parse } from "unbash";
import { readText } from "../../system/files.ts";
import type { Env } from "../../system/runtime.ts";
import { isKnown, type Place, type Source } from "./state.ts";

export const LARGEST_FILE = 1_000_000;
/** The steps for the survey, and again for all other trials together. */
const MOST_STEPS = 60_000;

/** Ends an analysis that has used up its steps. */
export class TooLarge extends Error {}

/** What all trials of one check share. */
export class Examination {
  readonly cwd: string;
  readonly env: Env;
  private steps = 0;
  private readonly cache = new Map<string, unknown>();

  constructor(cwd: string, env: Env) {
    this.cwd = cwd;
    this.env = env;
  }

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > MOST_STEPS) throw new TooLarge();
  }

  renewSteps(): void {
    this.steps = 0;
  }

  once<T>(key: string, make: () => T): T {
    if (!this.cache.has(key)) this.cache.set(key, make());
    return this.cache.get(key) as T;
  }

  parse(text: string): ParsedScript {
    return this.once(`parse ${text}`, () => {
      this.spend(text.length / 100);
      return parse(text);
    });
  }

  /** Undefined for a file that is absent, unreadable or too large. The check itself will say so if it matters. */
  read(file: string): string | undefined {
    return this.once(`read ${file}`, () => attempt(() => readText(file, LARGEST_FILE)));
  }

  kindAt(path: string): "file" | "folder" | undefined {
    const stats = isKnown(path) ? this.once(`stat ${path}`, () => attempt(() => statSync(path))) : undefined;
    return stats && (stats.isDirectory() ? "folder" : "file");
  }
}

export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof TooLarge) throw error;
    return undefined;
  }
}

/** A command that may be supposed to fail. */
export interface Suspect {
  key: string;
  command: string;
  at: Place;
  /** `checker`: known to check something. `unit`: a script or task named as a test. The others may be anything. */
  kind: "checker" | "unit" | "script" | "program" | "assertion";
  tool?: string;
  /** How likely its status is to be lost. The likeliest are tried first, in case the steps run out. */
  exposure?: number;
}

export interface Sighting {
  kind: "commands" | "programs" | "files";
  text: string;
  /** The shell script in which it was met. */
  script?: string;
}

/** One walk through a check: a survey of all its branches, the run where nothing fails, or one where `failing` does. */
export class Trial {
  readonly shared: Examination;
  readonly survey: boolean;
  readonly failing?: Suspect;
  /** What runs when nothing fails. */
  readonly usual: ReadonlySet<string>;
  readonly ran = new Set<string>();
  readonly suspects = new Map<string, Suspect>();
  readonly sightings: Sighting[] = [];
  readonly unseen: { what: string; at: Place }[] = [];
  /** Reasons why nothing may run at all. */
  readonly skips: { message: string; repair: string; at: Place }[] = [];
  readonly sources = new Set<Source>();
  /** The package scripts, targets and recipes that were run. */
  readonly tasks: { name: string; at: Place }[] = [];
  /** The shell scripts that start checkers, and so are part of the check's definition. */
  readonly drivers = new Set<string>();
  /** How often a checker, and how often any suspect, was reached. */
  readonly reached = { checkers: 0, suspects: 0 };
  /** Something ran that does more than print. */
  acted = false;
  /** Some paths were dropped. */
  partial = false;

  constructor(shared: Examination, plan: { survey?: boolean; failing?: Suspect; usual?: ReadonlySet<string> } = {}) {
    this.shared = shared;
    this.survey = plan.survey ?? false;
    this.failing = plan.failing;
    this.usual = plan.usual ?? new Set();
  }

  spend(steps = 1): void {
    this.shared.spend(steps);
  }

  suspect(suspect: Suspect): void {
    if (!this.suspects.has(suspect.key)) this.suspects.set(suspect.key, suspect);
    this.reached.suspects++;
    if (suspect.kind === "checker") this.reached.checkers++;
  }
}
