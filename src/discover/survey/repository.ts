// What git knows of a project. No program that its configuration names is started.

import { relative, resolve } from "node:path";
import { withoutCredentials } from "../../system/addresses.ts";
import { withSlashes } from "../../system/files.ts";
import { Git } from "../../system/git.ts";
import { settingsEnv } from "../../system/git-settings.ts";
import type { Repository } from "../../system/loop-paths.ts";
import type { Env } from "../../system/runtime.ts";

export interface RepositoryFacts {
  branch: string | null;
  defaultBranch: string | null;

  /** Paths with uncommitted work, from the top of the repository. */
  uncommitted: string[];
  remote: { name: string; url: string } | null;
  hasIdentity: boolean;
  /** Relative to the project. */
  hooksFolder: string;
}

type Settings = Map<string, string>;

// Looking writes no index, and fetches no object that a partial clone lacks.
const LOOK_ONLY: Env = { GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" };
const USUAL_DEFAULTS = ["main", "master", "trunk", "develop"];

function settingsOf(git: Git): Settings {
  const entries = git.fields(["config", "--list", "-z"]).map((entry): [string, string] => {
    const [key = "", ...value] = entry.split("\n");
    return [key, value.join("\n")];
  });
  // `Git` itself turns hooks off with this value.
  return new Map(entries.filter(([key, value]) => key !== "core.hookspath" || value !== "/dev/null"));
}

/** `git status` pipes a touched file through the filter that its attributes name. This empties every filter. */
function withoutFilters(settings: Settings): Env {
  const keys = [...settings.keys()].filter((key) => key.startsWith("filter."));
  return settingsEnv(keys.map((key) => [key, ""]));
}

function remoteOf(settings: Settings): RepositoryFacts["remote"] {
  const names = [...settings.keys()].flatMap((key) => key.match(/^remote\.(.+)\.url$/)?.[1] ?? []);
  const name = names.includes("origin") ? "origin" : names[0];
  return name ? { name, url: withoutCredentials(settings.get(`remote.${name}.url`) ?? "") ?? "(hidden)" } : null;
}

function defaultBranchOf(git: Git, remote = "origin"): string | undefined {
  const prefix = `refs/remotes/${remote}/`;
  const refs = [`${prefix}HEAD`, ...USUAL_DEFAULTS.map((name) => `refs/heads/${name}`)];
  const found = git.run(["for-each-ref", "--format=%(if)%(symref)%(then)%(symref)%(else)%(refname)%(end)", ...refs]);
  const names = found.split("\n");
  const declared = names.find((name) => name.startsWith(prefix))?.slice(prefix.length);
  return declared ?? USUAL_DEFAULTS.find((name) => names.includes(`refs/heads/${name}`));
}

export function repositoryFacts(project: string, { root, gitDir }: Repository): RepositoryFacts {
  const git = new Git(root, LOOK_ONLY);
  const settings = settingsOf(git);
  // A submodule's own status would run under its own configuration.
  const flags = ["--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=dirty"];
  const status = git.fields(["status", ...flags], { env: withoutFilters(settings) });
  const branch = git.ask(["symbolic-ref", "--quiet", "HEAD"])?.replace(/^refs\/heads\//, "") ?? null;
  const remote = remoteOf(settings);
  const hooks = settings.get("core.hookspath") ?? resolve(gitDir.replace(/[\\/]worktrees[\\/][^\\/]+$/, ""), "hooks");
  return {
    branch,
    defaultBranch: defaultBranchOf(git, remote?.name) ?? branch,

    uncommitted: status.map((line) => line.slice(3)),
    remote,
    hasIdentity:
      !!(settings.get("user.name") && settings.get("user.email")) ||
      ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].every((name) => git.ask(["var", name])),
    hooksFolder: withSlashes(relative(project, resolve(root, hooks))) || ".",
  };
}
