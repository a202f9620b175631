import { readdirSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { isAbsence, messageOf } from "../../system/errors.ts";
import { readText } from "../../system/files.ts";

const LIMIT = 1 << 20;

/** Looks at named paths of a project. What is there and cannot be read is noted, never taken as absent. */
export class Site {
  readonly root: string;
  /** The problem with each file that could not be read. */
  readonly problems = new Map<string, string>();
  private readonly listings = new Map<string, string[]>();

  constructor(root: string) {
    this.root = root;
  }

  /** The names in one folder, sorted. */
  names(path = "."): string[] {
    const names = this.listings.get(path) ?? this.attempt(path, (folder) => readdirSync(folder).sort()) ?? [];
    this.listings.set(path, names);
    return names;
  }

  stats(path: string): Stats | undefined {
    return this.attempt(path, (file) => statSync(file));
  }

  has(path: string): boolean {
    return this.stats(path) !== undefined;
  }

  text(path: string): string | undefined {
    return this.attempt(path, (file) => readText(file, LIMIT));
  }

  private attempt<Result>(path: string, read: (file: string) => Result): Result | undefined {
    const file = join(this.root, path);
    try {
      return read(file);
    } catch (error) {
      if (!isAbsence(error)) this.problems.set(path, messageOf(error).replaceAll(file, path));
      return undefined;
    }
  }
}
