import { resolve } from "node:path";
import { fromProject } from "../../agents/launch.ts";
import { isFlagged } from "../../contract/checks.ts";
import type { Contract } from "../../contract/schema.ts";
import type { Campaign, Pin } from "../../ledger/state.ts";
import type { Check } from "../../prove/checks.ts";
import { checksOf } from "../../prove/checks.ts";
import type { Logged, Measured } from "../../prove/in-folder.ts";
import { measureIn, runLogged } from "../../prove/in-folder.ts";
import type { Proven } from "../../prove/prove.ts";
import { PROVE_EXIT } from "../../prove/prove.ts";
import type { CommandSpec } from "../../system/command.ts";
import { argvOf, formatCommand } from "../../system/command.ts";
import { Refusal } from "../../system/errors.ts";
import { matcher } from "../../system/globs.ts";
import { which } from "../../system/processes/which.ts";
import type { Folder, SetupFailure } from "../../workspace/folder.ts";
import type { LoopBranch } from "../../workspace/loop-branch.ts";
import type { Trees } from "../../workspace/trees/trees.ts";
import { Halt } from "../halt.ts";
import type { Journal } from "../journal.ts";
import { campaignOf, doing, logName } from "../journal.ts";
import { dueChecks } from "./selection.ts";

/** What it takes to run checks. */
export interface Prover {
  contract: Contract;
  journal: Journal;
  branch: LoopBranch;
  /** The proof folder. */
  folder: Folder;
}

/** What it takes to keep trees and record them, without running a check. */
export type Keeper = Pick<Prover, "contract" | "journal" | "branch">;

type Demands = Omit<Logged, "logFile" | "redact" | "timeoutMs" | "signal"> & { timeoutMs?: number };

/** The options for a command that the core runs itself. */
export const loggedAs = ({ contract, journal }: Pick<Prover, "contract" | "journal">, logFile: string): Logged => ({
  logFile: resolve(journal.paths.home, logFile),
  redact: journal.ledger.redact,
  timeoutMs: contract.budget.checkTime,
  signal: journal.signal,
});

/** Refuses to go on with a folder that could not be made ready. */
export function requireSetUp(failure: SetupFailure | undefined): void {
  if (!failure) return;
  throw new Refusal(
    `The set-up \`${failure.command}\` exited ${failure.exit}:\n${failure.excerpt}`,
    "Make that command work, or give the contract a `workspace.setup` that does.",
  );
}

/** A tree that is to be proven against a pinned judge. Everything that it runs, it runs in the proof folder. */
export class Candidate implements Prover {
  readonly contract: Contract;
  readonly journal: Journal;
  readonly branch: LoopBranch;
  readonly folder: Folder;
  readonly trees: Trees;
  readonly prefix: string;
  /** Those that are run for it, and whether the contract has more. */
  readonly checks: Check[];
  readonly isPartial: boolean;
  readonly tree: string;
  readonly pin: Pin;
  /** The commit that the campaign started from. */
  readonly origin: string;

  constructor(
    { contract, journal, branch, folder }: Prover,
    { tree, pin, baseline }: Pick<Campaign, "tree" | "pin"> & { baseline: { head: string } },
    checks: Check[] = checksOf(contract),
  ) {
    [this.contract, this.journal, this.branch, this.folder] = [contract, journal, branch, folder];
    [this.trees, this.prefix, this.checks] = [
      branch.trees,
      journal.paths.prefix,
      dueChecks(checks, campaignOf(journal)),
    ];
    this.isPartial = this.checks.length < dueChecks(checksOf(contract), campaignOf(journal)).length;
    [this.tree, this.pin, this.origin] = [tree, pin, baseline.head];
  }

  /** Fills the proof folder with the tree and its dependencies. */
  async install(): Promise<SetupFailure | undefined> {
    const failure = await this.folder.show(this.tree);
    this.journal.signal.throwIfAborted();
    return failure;
  }

  /** Fills it with `tree`, and undoes whatever has run there. The dependencies stay the candidate's. */
  async show(tree = this.tree): Promise<void> {
    const failure = await this.folder.show(tree, this.tree);
    this.journal.signal.throwIfAborted();
    requireSetUp(failure);
  }

  /** Runs a check on the files as they are. It may end the run by exiting 250. */
  async run(command: CommandSpec, log: string, demands: Demands = {}): Promise<Measured> {
    const exitOnly = isFlagged(this.contract, command, "exitOnly");
    return this.unlessStopped(await measureIn(this.folder, command, { ...loggedAs(this, log), exitOnly, ...demands }));
  }

  /** The same for a command that is `located`, whose program may be the checkout's. */
  async runLocated(command: CommandSpec, log: string, demands: Demands): Promise<Proven> {
    const [{ folder }, argv] = [this, await this.located(command)];
    const options = {
      ...loggedAs(this, log),
      exitOnly: isFlagged(this.contract, argv, "exitOnly"),
      env: folder.env,
      sandbox: folder.sandbox({ kind: "check" }),
      ...demands,
    };
    return this.unlessStopped(await folder.exposed(() => runLogged(argv, folder.directory, options)));
  }

  private unlessStopped<Result extends Proven>(result: Result): Result {
    this.journal.signal.throwIfAborted();
    if (result.exit === PROVE_EXIT.stopped) throw new Halt("stopped", `The check \`${result.command}\` exited 250.`);
    return result;
  }

  /** One run that is no proof. `purpose` names its log. */
  async tryOut(command: CommandSpec, purpose: string): Promise<Measured> {
    using _step = doing(this.journal, `trying out ${formatCommand(command)}`);
    return await this.run(command, logName(this.journal, purpose));
  }

  /** The same on another tree. */
  async experiment(tree: string, command: CommandSpec, purpose: string): Promise<Measured> {
    await this.show(tree);
    return this.tryOut(command, purpose);
  }

  /** Whether the contract lets the maker change this judge file. */
  isUnpinned(): (path: string) => boolean {
    return matcher(this.contract.workspace.unpin, this.prefix);
  }

  /** The paths that differ from the pinned tree with that leave. */
  unpinnedChanges(): string[] {
    return this.trees.changedPaths(this.pin.tree, this.tree).filter(this.isUnpinned());
  }

  /** The program of a holdout or an observer that lies in the project is the tree's, or else the checkout's. */
  async located(command: CommandSpec): Promise<string[]> {
    const { folder, contract } = this;
    const [named = "", ...rest] = await argvOf(command);
    const [own = "", ...args] = [named, ...rest].map((word) => folder.relocate(word));
    const isHere = (own !== named || named.startsWith("./")) && which(own, folder.directory);
    return isHere ? [own, ...args] : fromProject([named, ...args], contract);
  }
}
