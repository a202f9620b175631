import { relative, resolve } from "node:path";
import type { Source } from "proofloop/sdk";
import { Examination } from "../../prove/masks/examination.ts";
import { UNKNOWN } from "../../prove/masks/state.ts";
import { withSlashes } from "../../system/files.ts";
import type { Folder } from "../folder.ts";

/** Gives the parsers the files inside one project, and none of its secrets. */
export class ProjectFiles extends Examination {
  readonly #folder: Folder;

  constructor(folder: Folder) {
    super(resolve(folder.root), {});
    this.#folder = folder;
  }

  absolute(path: string): string {
    return resolve(this.cwd, path);
  }

  source(file: string, line: number): Source {
    return { file: withSlashes(relative(this.cwd, file)), line };
  }

  override read(file: string): string | undefined {
    const path = withSlashes(relative(this.cwd, file));
    return /env/.test(path) ? undefined : this.#folder.read(path, (text) => text);
  }
}

/** What only a run can tell becomes a shell variable. */
export const asShell = (lines: string[]): string => lines.join("\n").replaceAll(UNKNOWN, "${UNKNOWN}");
