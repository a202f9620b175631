// Gives a copy what the package managers declare that they need in one.

import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { CopyInstall, CopyNeeds, FolderFiles, Install } from "proofloop/sdk";
import { argvOf } from "../../system/command.ts";
import { findUp, writeWhole } from "../../system/files.ts";
import { Git } from "../../system/git.ts";
import { digest } from "../../system/hash.ts";
import { isBelow, truePath } from "../../system/paths.ts";
import { supervise } from "../../system/processes/supervise.ts";
import type { Env } from "../../system/runtime.ts";
import { needsOf, PROJECT_MARKS } from "../installers/copy-needs.ts";
import type { LoopBranch } from "../loop-branch.ts";
import { filesIn, textAt } from "./dependencies.ts";
import { entriesOf } from "./neighbours.ts";
import type { Relocate } from "./relocate.ts";
import type { Source } from "./source.ts";

const ANSWER_MS = 60_000;

/** What has been found out about the checkout. The copies of one run share it. */
interface Survey {
  marked: string[];
  files: FolderFiles;
  /** Whether each `onlyIf` holds, by its folder and command. */
  answers: Map<string, Promise<boolean>>;
}

const surveys = new WeakMap<LoopBranch, Survey>();

function surveyOf({ branch, checkout }: Source): Survey {
  // Without git, nothing is tracked.
  const tracked = (pathspecs: string[]): string => new Git(checkout).ask(["ls-files", "-z", "--", ...pathspecs]) ?? "";
  const survey = surveys.get(branch) ?? {
    marked: tracked(PROJECT_MARKS.map((name) => `*${name}`)).split("\0"),
    files: filesIn(checkout, (path) => tracked([`:(literal)${path}`]) !== ""),
    answers: new Map(),
  };
  surveys.set(branch, survey);
  return survey;
}

function foldersLike(pattern: string): string[] {
  if (!pattern.includes("*")) return [pattern];
  const [parents, name] = [foldersLike(dirname(pattern)), basename(pattern)];
  if (!name.endsWith("*")) return parents.map((parent) => join(parent, name));
  return parents.flatMap(readableEntries).filter((entry) => basename(entry).startsWith(name.slice(0, -1)));
}

const find = (pattern: string, name: RegExp): string[] =>
  foldersLike(pattern)
    .flatMap(readableEntries)
    .filter((file) => name.test(basename(file)));

const readableEntries = (folder: string): string[] => entriesOf(folder).map(({ name }) => join(folder, name));

export class CopyTools {
  readonly env: Env;
  private readonly source: Source;
  private readonly root: string;
  private readonly needs: Required<CopyNeeds>;
  private applying: Install[] | undefined;

  constructor(name: string, source: Source, root: string, relocate: Relocate) {
    const { checkout, home, prefix } = source;
    const { marked, files } = surveyOf(source);
    [this.source, this.root] = [source, root];
    this.needs = needsOf(marked, {
      ...{ checkout, root, project: prefix.slice(0, -1), own: join(home, "tools", name) },
      ...{ env: process.env, home: homedir(), files, relocate, textAt, findUp, find },
      isInCheckout: (path) => isBelow(checkout, path) && isBelow(checkout, truePath(path)),
    });
    this.env = this.needs.env;
  }

  /** Writes the tools' files, or puts them back, and finds out which installs apply. `workspace.setup` replaces those. */
  async prepare(): Promise<void> {
    for (const [file, text] of Object.entries(this.needs.files)) {
      mkdirSync(dirname(file), { recursive: true });
      if (textAt(file) !== text) writeWhole(file, text);
    }
    if (this.applying || this.source.setup) return;
    const applies = await Promise.all(this.needs.installs.map((install) => this.applies(install)));
    this.applying = this.needs.installs.filter((_, index) => applies[index]);
  }

  /** Changes with the commands that the copy runs when it is made. Undefined if there are none. */
  setupDigest(): string | undefined {
    const commands = this.applying?.length ? this.applying : this.source.setup;
    return commands && digest(commands);
  }

  /** What the copied files need before they work here. The tree may lack a project that the checkout has. */
  installs(): Install[] {
    return (this.applying ?? []).filter(({ folder }) => existsSync(join(this.root, folder)));
  }

  private async applies({ folder, onlyIf }: CopyInstall): Promise<boolean> {
    if (!onlyIf) return true;
    const { checkout, observer } = this.source;
    const [{ answers }, question] = [surveyOf(this.source), JSON.stringify([folder, onlyIf])];
    const job = {
      command: await argvOf(onlyIf),
      cwd: join(checkout, folder),
      timeoutMs: ANSWER_MS,
      signal: observer.signal,
    };
    const answer = answers.get(question) ?? supervise(job).then(({ code }) => code === 0);
    answers.set(question, answer);
    const holds = await answer;
    observer.signal.throwIfAborted();
    return holds;
  }
}
