import { statSync } from "node:fs";
import { type ParsedScript, parse } from "unbash";
import { readText } from "../../system/files.ts";
import type { Env } from "../../system/runtime.ts";
import { isKnown } from "./state.ts";

const LARGEST_FILE = 1_000_000;

/** The steps for the survey, and again for all other walks together. */
const MOST_STEPS = 60_000;

/** Ends an analysis that has used up its steps. */
export class TooLarge extends Error {}

/** What all walks of one check share. */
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
    return this.once(`read ${file}`, () => ifPossible(() => readText(file, LARGEST_FILE)));
  }

  kindAt(path: string): "file" | "folder" | undefined {
    const stats = isKnown(path) ? this.once(`stat ${path}`, () => ifPossible(() => statSync(path))) : undefined;
    return stats && (stats.isDirectory() ? "folder" : "file");
  }
}

export function ifPossible<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof TooLarge) throw error;
    return undefined;
  }
}
