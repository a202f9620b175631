import type { CommandSpec } from "../../system/command.ts";
import type { FolderObserver } from "../folder.ts";
import type { LoopBranch } from "../loop-branch.ts";
import type { Confinement } from "../sandbox/confinement.ts";
import type { Origin } from "./origin.ts";
import type { RepositoryTemplate } from "./repository.ts";

/** What all the copies of one run are made from. */
export interface Source {
  /** The folder that holds them. */
  home: string;
  /** The top of the user's checkout, and the project's path in it. */
  checkout: string;
  prefix: string;
  branch: LoopBranch;
  template: RepositoryTemplate;
  /** The tracked paths that a sparse checkout leaves out. */
  absent: string[];
  /** The user's ignored files. */
  origin(): Origin;
  /** The tree whose manifests those were installed for. Undefined if they always suit the tree that is shown. */
  originTree?: string;
  /** The contract's `workspace.setup`. */
  setup?: CommandSpec;
  confinement: Confinement;
  observer: FolderObserver;
}
