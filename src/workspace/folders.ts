// The folders of one run: the maker's, the one for proofs and the checker's.

import type { Paths } from "../system/loop-paths.ts";
import { Copy } from "./copies/copy.ts";
import type { Source } from "./copies/source.ts";
import type { Folder, Workspace } from "./folder.ts";
import type { InPlaceWorkspace } from "./in-place/workspace.ts";
import type { LoopBranch } from "./loop-branch.ts";
import { SeparateWorkspace } from "./separate.ts";

export interface FolderParts {
  paths: Paths;
  source: Source;
  /** Undefined if the maker gets a folder of its own. */
  inPlace?: InPlaceWorkspace;
  provesInWorkspace: boolean;
  /** The scratch copy's, where that differs. */
  scratchSource?: Source;
  /** What makers left in the worktrees of an older release. */
  leftBehind?: Map<string, string>;
}

export class Folders {
  readonly home: string;
  readonly branch: LoopBranch;
  readonly workspace: Workspace;
  readonly inPlace: InPlaceWorkspace | undefined;
  readonly proof: Folder;
  readonly scratch: Copy;
  /** Where commits are made, so that the project's hooks run on files that no maker has written. */
  readonly committing: Copy;
  private readonly parts: FolderParts;
  private readonly separate = new Map<string, SeparateWorkspace>();

  constructor(parts: FolderParts) {
    const { source, inPlace, provesInWorkspace, scratchSource = source } = parts;
    [this.parts, this.home, this.branch, this.inPlace] = [parts, source.home, source.branch, inPlace];
    this.workspace = inPlace ?? this.named("workspace");
    this.scratch = new Copy("scratch", scratchSource);
    this.committing = provesInWorkspace ? this.scratch : new Copy("proof", source);
    this.proof = provesInWorkspace ? this.workspace : this.committing;
  }

  /** The folder of one maker in a crew. */
  lane(lane: number): Workspace {
    return this.named(`lane-${lane}`);
  }

  /** How much of the user's ignored files a run with this many `makers` has yet to copy. */
  bytesToCopy(makers: number): number {
    const lanes = Array.from({ length: makers > 1 ? makers : 0 }, (_, lane) => `lane-${lane}`);
    const workspaces = [...(this.inPlace || makers === 0 ? [] : ["workspace"]), ...lanes].map(
      (name) => this.named(name).copy,
    );
    return [...new Set([this.scratch, this.committing, ...workspaces])].reduce(
      (sum, copy) => sum + copy.bytesToCopy(),
      0,
    );
  }

  private named(name: string): SeparateWorkspace {
    const { source, paths, leftBehind } = this.parts;
    const workspace = this.separate.get(name) ?? new SeparateWorkspace(name, source, paths);
    workspace.leftBehind = leftBehind?.get(name);
    this.separate.set(name, workspace);
    return workspace;
  }
}
