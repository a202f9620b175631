// A file that was ignored is the user's own. It does not become work because its rule has gone.
import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { readTextIfPresent, writeWhole } from "../../system/files.ts";
import type { Git } from "../../system/git.ts";
import { escapeGlob } from "./rules.ts";

const listing = (rules: string): string[] => ["ls-files", "-z", "-o", "-i", "--directory", `--exclude-from=${rules}`];

/** git also lists a folder that no rule names, ahead of its content, if all of that is ignored. */
const named = (listed: string[]): string[] =>
  listed.filter((path, index) => !(path.endsWith("/") && listed[index + 1]?.startsWith(path)));

/** The untracked files and whole folders that the rules in the file `rules` cover. */
export const ignoredBy = (git: Git, rules: string): string[] => named(git.fields(listing(rules)));

/** The same, beside other work. */
export const ignoredLater = async (git: Git, rules: string): Promise<string[]> =>
  named(await git.fieldsLater(listing(rules)));

/** Paths that stay ignored for as long as they exist, from one run to the next. */
export class Spared {
  private readonly root: string;
  private readonly file: string;

  constructor(root: string, scratch: string) {
    this.root = root;
    this.file = join(scratch, "spared.json");
  }

  /** Adds those of `paths` that were created before `time`. */
  add(paths: string[], time: number): void {
    const older = paths.filter((path) => (this.stats(path)?.birthtimeMs ?? time) < time);
    if (older.length > 0) writeWhole(this.file, JSON.stringify([...new Set([...this.paths(), ...older])]));
  }

  rules(): string[] {
    return this.paths().map(
      (path) =>
        `/${escapeGlob(path)
          .replaceAll(" ", "\\ ")
          .replace(/[\r\n]/g, "?")}`,
    );
  }

  private paths(): string[] {
    const paths: string[] = JSON.parse(readTextIfPresent(this.file) ?? "[]");
    return paths.filter((path) => existsSync(join(this.root, path)));
  }

  private stats(path: string): { birthtimeMs: number } | undefined {
    return lstatSync(join(this.root, path), { throwIfNoEntry: false });
  }
}
