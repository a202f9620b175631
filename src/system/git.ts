import { type SpawnOptionsWithoutStdio, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { codeOf, Refusal } from "./errors.ts";
import { requireGitVersion } from "./git-version.ts";
import { which } from "./processes/which.ts";
import { type Env, WINDOWS } from "./runtime.ts";
import { OFF_TERMINAL } from "./terminal.ts";

// Given a bare name, Windows would prefer a git.exe that lies in the project.
const GIT: string = (WINDOWS && which("git.exe", process.cwd())) || "git";

/** How git ends when it does not know a flag. */
const USAGE_EXIT = 129;

export class GitError extends Error {}

export interface GitOptions {
  input?: string;
  env?: Env;
}

export interface GitResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

// Plumbing runs no hook, and trusts no setting that lets a changed file pass for an unchanged one.
const SETTINGS: string[] = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.ignoreStat=false",
  "core.trustctime=true",
  "core.checkStat=default",
  "core.quotePath=false",
  "core.safecrlf=false",
  "core.splitIndex=false",
].flatMap((setting) => ["-c", setting]);

/** These may ask for a password on the terminal. */
const ASKING = new Set<string | undefined>(["clone", "fetch", "ls-remote", "push"]);

/** Signs the commits that only hold a tree, and every commit of a project that has no repository of its own. */
export const OWN_IDENTITY: Env = {
  GIT_AUTHOR_NAME: "Proofloop",
  GIT_AUTHOR_EMAIL: "proofloop@localhost",
  GIT_COMMITTER_NAME: "Proofloop",
  GIT_COMMITTER_EMAIL: "proofloop@localhost",
};

function outputOf(args: string[], { status, stdout, stderr }: GitResult): string {
  if (status !== 0) throw new GitError(`git ${args[0]} failed: ${stderr.trim() || `exit ${status}`}`);
  return stdout;
}

const fieldsIn = (output: string): string[] => output.split("\0").slice(0, -1);

/** Short, local git commands in one folder. One that runs the project's hooks goes through `supervise`. */
export class Git {
  readonly cwd: string;
  readonly env: Env;
  private folders: string[] | undefined;
  private hasIdentity: boolean | undefined;

  constructor(cwd: string, env: Env = {}) {
    this.cwd = cwd;
    this.env = env;
  }

  with(env: Env): Git {
    return new Git(this.cwd, { ...this.env, ...env });
  }

  attempt(args: string[], { input, env }: GitOptions = {}): GitResult {
    const { status, stdout, stderr, error } = spawnSync(GIT, [...SETTINGS, ...args], {
      ...this.surroundings(args, env),
      input,
      encoding: "utf8",
      maxBuffer: 1 << 29,
    });
    if (error) throw this.unstarted(args, error);
    if (status === USAGE_EXIT) this.requireVersion();
    return { status, stdout, stderr };
  }

  requireVersion(): void {
    requireGitVersion(spawnSync(GIT, ["--version"], { ...this.surroundings([]), encoding: "utf8" }).stdout ?? "");
  }

  /** The output as it is. Throws if git fails. */
  raw(args: string[], options?: GitOptions): string {
    return outputOf(args, this.attempt(args, options));
  }

  run(args: string[], options?: GitOptions): string {
    return this.raw(args, options).trimEnd();
  }

  /** The fields of a command that was given `-z`. */
  fields(args: string[], options?: GitOptions): string[] {
    return fieldsIn(this.raw(args, options));
  }

  /** The same, for a command that runs beside others. */
  async fieldsLater(args: string[]): Promise<string[]> {
    const child = spawn(GIT, [...SETTINGS, ...args], { ...this.surroundings(args), stdio: ["ignore", "pipe", "pipe"] });
    const closed = once(child, "close").catch((error: Error) => Promise.reject(this.unstarted(args, error)));
    const [[status], stdout, stderr] = await Promise.all([closed, buffer(child.stdout), buffer(child.stderr)]);
    // Unlike a TextDecoder, this keeps a byte order mark at the start of a file's name.
    return fieldsIn(outputOf(args, { status, stdout: stdout.toString(), stderr: stderr.toString() }));
  }

  /** The output, or undefined where git answers "no" by failing. */
  ask(args: string[], options?: GitOptions): string | undefined {
    const { status, stdout } = this.attempt(args, options);
    return status === 0 ? stdout.trimEnd() : undefined;
  }

  /** The variables for a commit in the user's name. Where git knows no name, as on a bare server, Proofloop's stands in. */
  identity(): Env {
    this.hasIdentity ??= !!this.ask(["var", "GIT_COMMITTER_IDENT"]);
    return this.hasIdentity ? {} : OWN_IDENTITY;
  }

  /** git's folder for this checkout, or with `shared` the one that all checkouts of the repository have in common. */
  folder({ shared = false } = {}): string {
    this.folders ??= this.run(["rev-parse", "--git-dir", "--git-common-dir"]).split("\n");
    return resolve(this.cwd, this.folders[shared ? 1 : 0] ?? "");
  }

  resolve(revision: string): string | undefined {
    return this.ask(["rev-parse", "--quiet", "--verify", revision]);
  }

  private surroundings(args: string[], env?: Env): Pick<SpawnOptionsWithoutStdio, "cwd" | "env"> {
    return {
      ...(ASKING.has(args[0]) ? {} : OFF_TERMINAL),
      cwd: this.cwd,
      env: { ...process.env, LC_ALL: "C", GIT_NO_REPLACE_OBJECTS: "1", ...this.env, ...env },
    };
  }

  private unstarted(args: string[], error: Error): Error {
    return codeOf(error) === "ENOENT"
      ? new Refusal(`Could not start git in ${this.cwd}.`, "Install git and put it on PATH.")
      : new GitError(`git ${args[0]} failed: ${error.message}`);
  }
}

export const nulSeparated = (paths: Iterable<string>): string => [...paths].map((path) => `${path}\0`).join("");

/** A git hook sets these for its own repository. Left set, they would send the commands run in a copy there. */
export function forgetHookEnvironment(): void {
  for (const name of ["DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "OBJECT_DIRECTORY", "PREFIX"])
    delete process.env[`GIT_${name}`];
}
