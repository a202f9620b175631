// A name that is not UTF-8 is read as that of a file which is nowhere, so no snapshot holds a change to it.
import { lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readTextIfPresent, writeWhole } from "../../system/files.ts";
import { type Git, GitError } from "../../system/git.ts";

/** The changed and untracked files with such a name, and which of them were there before the maker. */
export class Unreadable {
  private readonly git: Git;
  private readonly file: string;
  private suspects: string[] = [];

  constructor(git: Git, scratch: string) {
    this.git = git;
    this.file = join(scratch, "unreadable.json");
  }

  /** Takes a scan's paths, before the index does. */
  notice(paths: string[]): void {
    const nowhere = paths.filter(
      (path) => path.includes("\ufffd") && !lstatSync(join(this.git.cwd, path), { throwIfNoEntry: false }),
    );
    // A deleted file may really have had that character. The listing misreads names too, so git is asked by name.
    const tracked = new Set(nowhere.length > 0 ? this.git.fields(["ls-files", "-z"]) : []);
    this.suspects = nowhere.filter((path) => !tracked.has(path) || !this.isIndexed(path));
  }

  /** Lets those of the last scan be, in this run and in one that takes the iteration over. */
  tolerate(): void {
    if (this.suspects.length > 0) writeWhole(this.file, JSON.stringify(this.suspects));
    else rmSync(this.file, { force: true });
  }

  /** Throws if the last scan met one that is not tolerated. */
  refuseNew(): void {
    const tolerated = new Set<string>(JSON.parse(readTextIfPresent(this.file) ?? "[]"));
    const path = this.suspects.find((suspect) => !tolerated.has(suspect));
    if (!path) return;
    const cause = `The name ${JSON.stringify(join(this.git.cwd, path))} is not UTF-8, so the maker's change to it cannot be recorded.`;
    throw new GitError(`${cause}\nRename the file if it is new, or else undo that change.`);
  }

  private isIndexed(path: string): boolean {
    return this.git.fields(["ls-files", "-z", "--", `:(literal)${path}`]).length > 0;
  }
}
