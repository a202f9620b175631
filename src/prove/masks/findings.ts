import type { Mask } from "../../ledger/events.ts";

import type { Purpose } from "./tools.ts";

/** One start of a program, on some branch of a check. */
export interface Start {
  argv: readonly string[];
  /** Absolute. */
  folder: string;
  purpose: Purpose;
  /** Its name, or that of the script which it is given, unless it only starts something else. */
  ownProgram?: string;
  /** The text of that script, if it is the project's and a plugin has runners. */
  script?: string;
}

/** What a check finally runs. */
export interface Resolution {
  /** Every script body, recipe, relevant setting and leaf command reached, without comments or layout. */
  commands: string[];
  /** The absolute paths of the leaf programs that are installed. */
  programs: string[];
  /** The files read on the way, relative to where the check runs. */
  files: string[];
}

export interface Analysis {
  masks: Mask[];
  /** What could not be followed. The check runs all the same. */
  unseen: string[];
  resolution: Resolution;
  starts: Start[];
  /** It starts a tool again because that has failed. */
  retries?: boolean;
  /** It shows what its tools print only when they fail. */
  quiet?: boolean;
}
