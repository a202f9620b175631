// What the loop needs of the folders in which agents and checks run.

import type { WorkspaceRecord } from "../ledger/events.ts";
import type { CommandSpec } from "../system/command.ts";
import type { Job } from "../system/processes/supervise.ts";
import type { Env } from "../system/runtime.ts";
import type { Sandbox } from "../system/sandbox/sandbox.ts";
import type { Party } from "./sandbox/confinement.ts";
import type { Disk } from "./trees/disk.ts";

/** Why a tree cannot be made ready to run: its install failed, or one of its submodules cannot be had. */
export interface SetupFailure {
  command: string;
  exit: number;
  excerpt: string;
}

/** What a folder cannot do by itself. */
export interface FolderObserver {
  signal: AbortSignal;
  /** Something was saved under `ref` before it was overwritten. */
  kept(ref: string, summary: string): void;
  /** Says what takes a while, until the result is disposed of. */
  progress(): Disposable & { post(text: string): void };
  copied(folder: string, copied: { files: number; bytes: number }): void;
  /** Ignored files that cannot be copied. */
  leftOut(paths: string[]): void;
  install(
    command: CommandSpec,
    directory: string,
    setting: Pick<Job, "env" | "sandbox">,
  ): Promise<SetupFailure | undefined>;
}

/** A folder that can hold any tree of the project. */
export interface Folder {
  /** The top of the repository's files. */
  readonly root: string;
  /** The project's folder: `root`, or one below it. */
  readonly directory: string;
  /** For every program that runs here. */
  readonly env: Env;
  readonly disk: Disk;
  /** What confines a program that runs here. Undefined if nothing does. */
  sandbox(party: Party): Sandbox | undefined;
  /** Turns the checkout's path in `text` into this folder's. */
  relocate(text: string): string;
  /** Makes the files those of `tree`, with the dependencies that the manifests of `installFor` name. */
  show(tree: string, installFor?: string): Promise<SetupFailure | undefined>;
  /** Runs `action`, which starts programs here, and then puts back the loop's own files that they may have deleted. */
  exposed<Result>(action: () => Promise<Result>): Promise<Result>;
}

/** Where the user's branches and stash are. Only a maker that works in place can move them. */
export interface GitPosition {
  head: string;
  /** The base branch's last commit. */
  baseTip?: string;
  /** The user's stash entries, newest first. */
  stashes?: string[];
}

/** One maker's turn in a workspace. */
export interface Turn extends GitPosition {
  /** Tells it from every other turn of this loop. */
  id: string;
  /** The tree that the maker is given. */
  tree: string;
  /** In milliseconds since the epoch. */
  startedAt: number;
  /** This process started the maker and saw it end, so nobody else has worked here since. */
  watched: boolean;
  /** Tells the ignored files that count as work if the maker wrote them. */
  outputs: { globs: string[]; also(path: string): boolean };
}

/** The maker's folder. */
export interface Workspace extends Folder {
  readonly record: WorkspaceRecord;
  /** Makes it ready for a maker, whose turn is called `id`. `installFor` is as for `show`. */
  prepare(tree: string, id: string, installFor?: string): Promise<SetupFailure | undefined>;
  position(): GitPosition;
  /** What the maker left, as a tree. */
  collect(turn: Turn): Promise<string>;
  /** Undoes the attempt `rejected`, with what it installed. */
  discard(rejected: string, tree: string): Promise<void>;
  /** Has files that a person looks at hold `tree`, on top of the branch as it is now. */
  follow(tree: string): Promise<void>;
}
