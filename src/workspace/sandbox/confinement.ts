// What each party of a run may read and write.

import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, extname, join, resolve } from "node:path";
import type { Contract } from "../../contract/schema.ts";
import { cachesOf } from "../../host/ecosystems.ts";
import type { SandboxRecord } from "../../ledger/events.ts";
import { Refusal } from "../../system/errors.ts";
import { isFile, readTextIfPresent } from "../../system/files.ts";
import { digest } from "../../system/hash.ts";
import { type Paths, STATE_FOLDER } from "../../system/loop-paths.ts";
import { isBelow, truePath } from "../../system/paths.ts";
import { which } from "../../system/processes/which.ts";
import type { Env } from "../../system/runtime.ts";
import { enforcement } from "../../system/sandbox/enforcement.ts";
import type { Mechanism } from "../../system/sandbox/mechanism.ts";
import { isWithin, type Rule, rulesFor } from "../../system/sandbox/rules.ts";
import { type Sandbox, sandboxOf } from "../../system/sandbox/sandbox.ts";
import { userStateFolder } from "../../system/user-folders.ts";
import { foldersHome } from "../copies/location.ts";

/** Who is about to run in a folder. */
export interface Party {
  /** A `tool` is an install or a commit hook. A `reviewer` is any agent but a maker. */
  kind: "maker" | "reviewer" | "check" | "tool";
  /** What it is handed on purpose, and what else is kept from it. */
  rules?: Rule[];
  /** Where an agent's program keeps its own state. */
  state?: string[];
  /** Holds it to the files that `strict` allows. */
  narrow?: boolean;
  env?: Env;
}

/** A folder, by its name among the loop's copies. The user's own has none. */
export interface Place {
  name?: string;
  /** What its links of `workspace.link` lead to. */
  linked?: string[];
}

/** Where a loop's hidden tests and the logs of its holdouts go. A search under .git would find them in the vault. */
export const holdoutFolder = ({ vault }: Paths): string => join(userStateFolder(), digest(vault));

const modeOf = ({ workspace }: Contract): SandboxRecord["mode"] => workspace.sandbox ?? "auto";

/** What enforces the contract's sandbox on this machine, if anything does. */
export const availableFor = (contract: Contract): Mechanism | undefined =>
  modeOf(contract) === "off" ? undefined : enforcement(modeOf(contract) === "strict").mechanism;

export const hidesInOwnFolder = (contract: Contract): boolean =>
  (availableFor(contract)?.name ?? "landlock") !== "landlock";

/** The same, but `strict` is refused without one. */
function mechanismFor(contract: Contract): Mechanism | undefined {
  const mechanism = availableFor(contract);
  if (mechanism || modeOf(contract) !== "strict") return mechanism;
  const { obstacles } = enforcement(true);
  throw new Refusal(
    `\`workspace.sandbox: strict\` cannot be enforced here (${obstacles.join("; ")}).`,
    "On Linux, install bubblewrap and allow it user namespaces. Or set `workspace.sandbox: auto`.",
  );
}

/** Refuses where the contract demands what cannot be had. */
export function sandboxRecord(contract: Contract, inPlace: boolean): SandboxRecord {
  const [mode, by] = [modeOf(contract), mechanismFor(contract)?.name];
  if (mode === "off") return { mode };
  const why = enforcement(mode === "strict").obstacles.join("; ");
  if (!by)
    return { mode, gap: `No sandbox can be enforced here (${why}), so agents and checks can reach all that you can.` };
  const gap = `Landlock cannot guard anything inside the maker's own folder, so the maker can reach the ledger and its logs (${why}).`;
  return by === "landlock" && inPlace ? { mode, by, gap } : { mode, by };
}

/** A folder that a sandbox is to allow must be there before it starts. A name such as `a.json` is taken for a file's. */
function provide(path: string): void {
  try {
    if (extname(path).length < 3) mkdirSync(path, { recursive: true });
  } catch {
    // Then the program could not have made it either.
  }
}

const writableOf = ({ workspace, file }: Contract): string[] =>
  (workspace.writable ?? []).map((path) => resolve(dirname(file), path.replace(/^~(?=\/|$)/, homedir())));

/** The folders beside its own that the commands of an agent with this environment need to write. */
export function neededFolders(contract: Contract, env: Env): string[] {
  const named = [...cachesOf({ ...process.env, ...env }).map(({ path }) => path), ...writableOf(contract)];
  const folders = named.filter((path) => existsSync(path) && !isFile(path));
  return [...new Set(folders.filter((path) => !folders.some((other) => isBelow(other, path))))];
}

export class Confinement {
  private readonly contract: Contract;
  private readonly paths: Paths;
  private readonly home: string;

  /** `home` holds the loop's copies. */
  constructor(contract: Contract, paths: Paths, home: string) {
    [this.contract, this.paths, this.home] = [contract, paths, home];
  }

  sharesFolders(): boolean {
    return !!this.contract.workspace.link?.length;
  }

  sandbox({ name, linked = [] }: Place, party: Party): Sandbox | undefined {
    const { contract, paths, home } = this;
    const mechanism = mechanismFor(contract);
    if (!mechanism) return undefined;
    const isStrict = modeOf(contract) === "strict";
    const isClosed = isStrict || !!party.narrow;
    const checkout = paths.repository?.root ?? paths.project;
    const own = name ? join(home, name) : checkout;
    const [tools, temporary] = [name && join(home, "tools", name), join(home, "tmp", name ?? "checkout")];
    const hasHome = existsSync(home);
    if (hasHome) for (const folder of [tools, temporary]) if (folder) mkdirSync(folder, { recursive: true });

    // A project that is the home folder has the tools' caches in it.
    const needsCaches = isClosed || mechanism.name === "landlock" || isWithin(checkout, truePath(homedir()));
    const repository = this.repository();
    const secrets = [paths.home, paths.vault, home, holdoutFolder(paths)];
    const rules = [
      ...rulesFor("read", [isClosed && "/"]),
      ...rulesFor("write", needsCaches ? this.caches(party) : []),
      ...rulesFor("read", [checkout, ...linked]),
      ...rulesFor(name ? "read" : "write", repository),
      // Git LFS keeps the files of every copy there, each under the hash of its content.
      ...rulesFor("write", [repository[0] && join(repository[0], "lfs")]),
      ...rulesFor("write", this.writable()),
      ...rulesFor("read", [join(paths.project, STATE_FOLDER)]),
      ...rulesFor(party.kind === "maker" ? "none" : "read", secrets),
      ...rulesFor("write", [own, tools, temporary]),
      ...(party.rules ?? []),
    ];
    const loopbackOnly = isStrict && party.kind === "check";
    return sandboxOf(mechanism, { rules, own, loopbackOnly, temporary: hasHome ? temporary : undefined });
  }

  /** The folder that all worktrees share, and then the checkout's own. */
  private repository(): string[] {
    const gitDir = this.paths.repository?.gitDir;
    return gitDir ? [resolve(gitDir, readTextIfPresent(join(gitDir, "commondir"))?.trim() ?? ""), gitDir] : [];
  }

  private writable(): string[] {
    const named = writableOf(this.contract);
    const checkout = this.paths.repository?.root ?? this.paths.project;
    for (const path of named) if (!isBelow(checkout, path)) provide(path);
    return named;
  }

  private caches({ state = [], env: own }: Party): string[] {
    const env = { ...process.env, ...own };
    const caches = cachesOf(env);
    const isUsed = (programs: string[]): boolean => programs.some((program) => which(program, "/", env));
    for (const { path, programs } of caches) if (!existsSync(path) && isUsed(programs)) provide(path);
    for (const path of state) provide(path);
    return [...caches.map(({ path }) => path), ...state];
  }
}

/** For a check that is tried in the user's own folder, outside a run. */
export const checkoutSandbox = (contract: Contract, paths: Paths): Sandbox | undefined =>
  new Confinement(contract, paths, foldersHome(paths)).sandbox({}, { kind: "check" });
