import { type Dirent, existsSync, lstatSync, readdirSync, readlinkSync, statSync } from "node:fs";
import { isAbsolute, join, normalize, posix, sep } from "node:path";
import { isAbsence, messageOf } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { oneLine } from "../system/text.ts";

import { refuseDeepNesting } from "./nesting.ts";

export interface Unreadable {
  /** The file, or for a detector that failed, the first one that it matched. */
  file: string;
  problem: string;
  /** Set if the fault is the detector's and not the file's. */
  detector?: string;
}

export type Listing = Map<string, "file" | "folder" | "linked folder">;

/** A failure that is already in a folder's `unreadable`. */
export class Reported extends Error {}

const SIZE_LIMIT = 2_000_000;

const isInside = (path: string): boolean => !isAbsolute(path) && normalize(path).split(sep)[0] !== "..";

/** Reads a project's folders and files, each once, and remembers what could not be read. */
export class Folder {
  readonly root: string;
  readonly unreadable: Map<string, Unreadable> = new Map();
  readonly #listings = new Map<string, Listing>();
  readonly #texts = new Map<string, string>();

  constructor(root: string) {
    this.root = root;
  }

  report(file: string, error: unknown): Reported {
    if (error instanceof Reported) return error;
    const problem = oneLine(messageOf(error).split("\n")[0] ?? "").replaceAll(this.root + sep, "");
    if (!this.unreadable.has(file)) this.unreadable.set(file, { file, problem });
    return new Reported(`${file}: ${problem}`);
  }

  exists(path: string): boolean {
    return isInside(path) && existsSync(join(this.root, path));
  }

  /** Where a link points, from the root. Any other path is itself. */
  target(path: string): string {
    const file = join(this.root, path);
    const isListed = isInside(path) && this.list(posix.dirname(path).replace(/^\.$/, "")).has(posix.basename(path));
    return isListed && lstatSync(file).isSymbolicLink() ? posix.join(path, "..", readlinkSync(file)) : path;
  }

  list(path: string): Listing {
    const known = this.#listings.get(path);
    if (known) return known;
    const listing: Listing = new Map();
    this.#listings.set(path, listing);
    try {
      const entries = readdirSync(join(this.root, path), { withFileTypes: true });
      for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
        listing.set(
          entry.name,
          entry.isDirectory() ? "folder" : this.#linksToFolder(path, entry) ? "linked folder" : "file",
        );
      }
    } catch (error) {
      if (!isAbsence(error)) this.report(path || ".", error);
    }
    return listing;
  }

  #linksToFolder(path: string, entry: Dirent): boolean {
    const target = join(this.root, path, entry.name);
    return entry.isSymbolicLink() && existsSync(target) && statSync(target).isDirectory();
  }

  text(path: string): string {
    try {
      if (!isInside(path)) throw new Error("It is outside the project.");
      const known = this.#texts.get(path);
      if (known !== undefined) return known;
      const text = readText(join(this.root, path), SIZE_LIMIT);
      if (text.includes("\0")) throw new Error("It is not UTF-8 text.");
      refuseDeepNesting(text);
      this.#texts.set(path, text);
      return text;
    } catch (error) {
      throw this.report(path, error);
    }
  }

  /** The text of a program that a command names. A binary or a missing one is no fault, so nothing is reported. */
  peek(path: string): string | undefined {
    try {
      return isInside(path) ? readText(join(this.root, path), SIZE_LIMIT) : undefined;
    } catch {
      return undefined;
    }
  }

  /** Undefined if the file is absent, and also, with a report, if it cannot be read or parsed. */
  read<Value>(path: string, parse: (text: string) => Value): Value | undefined {
    const slash = path.lastIndexOf("/");
    if (!isInside(path) || this.list(path.slice(0, Math.max(0, slash))).get(path.slice(slash + 1)) !== "file") return;
    try {
      return parse(this.text(path));
    } catch (error) {
      this.report(path, error);
      return undefined;
    }
  }
}
