import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { messageOf } from "../../system/errors.ts";
import { withSlashes } from "../../system/files.ts";
import { findRepository } from "../../system/loop-paths.ts";
import { emptySubmodules, FETCH_SUBMODULES } from "../submodules.ts";
import { ciFiles, hookFiles } from "./automation.ts";
import { dependencyShortfalls } from "./dependencies.ts";
import { envFiles, missingKeys, signsOfProduction } from "./environment.ts";
import { type MemoryHome, memoryHomes } from "./memory-homes.ts";
import type { ProductionSign } from "./production.ts";
import { type RepositoryFacts, repositoryFacts } from "./repository.ts";
import { runtimeShortfalls } from "./runtimes.ts";
import type { Shortfall } from "./shortfall.ts";
import { Site } from "./site.ts";

/** What is unknown or does not apply is null. */
export interface Signals extends Pick<RepositoryFacts, "branch" | "defaultBranch" | "remote"> {
  versionControl: string | null;
  dirty: boolean | null;
  /** The first of the paths with uncommitted work. */
  uncommitted: string[];
  ci: string[];
  hooks: string[];
  envFiles: string[];
  production: ProductionSign[];
}

export interface Survey {
  memoryHomes: MemoryHome[];
  signals: Signals;
  /** Empty if nothing was found wanting. */
  readiness: Shortfall[];
  unreadable: { file: string; problem: string }[];
}

const PATHS_LISTED = 20;
const SYSTEMS = { ".git": "git", ".jj": "jujutsu", ".hg": "mercurial", ".svn": "subversion" };

const NO_IDENTITY: Shortfall = {
  id: "git-identity",
  evidence: "git has no identity to commit with: user.name or user.email is not set, so commits get Proofloop's name",
  fix: 'git config user.name "Your Name" && git config user.email you@example.com',
};

/** `top` is the path from the project to the top of its repository. */
function askGit(site: Site): { top: string; facts?: RepositoryFacts } {
  try {
    const repository = findRepository(site.root);
    if (!repository) return { top: "." };
    const top = withSlashes(relative(site.root, repository.root)) || ".";
    return { top, facts: repositoryFacts(site.root, repository) };
  } catch (error) {
    site.problems.set(".git", messageOf(error));
    return { top: "." };
  }
}

function missingSubmodules(site: Site): Shortfall[] {
  const empty = emptySubmodules(
    site.text(".gitmodules") ?? "",
    (path) => site.has(path) && site.names(path).length === 0,
  );
  const evidence = `The submodule ${empty[0]} is empty`;
  return empty.length > 0 ? [{ id: "submodules", evidence, fix: FETCH_SUBMODULES }] : [];
}

/** What surrounds the checks of the project in `root`. It walks no tree, runs none of its code and quotes no secret. */
export async function surveyProject(root: string): Promise<Survey> {
  const site = new Site(realpathSync.native(root));
  const { top, facts } = askGit(site);
  const signals: Signals = {
    versionControl: facts ? "git" : (Object.entries(SYSTEMS).find(([name]) => site.has(name))?.[1] ?? null),
    dirty: facts ? facts.uncommitted.length > 0 : null,
    uncommitted: facts?.uncommitted.slice(0, PATHS_LISTED) ?? [],
    branch: facts?.branch ?? null,
    defaultBranch: facts?.defaultBranch ?? null,
    remote: facts?.remote ?? null,
    ci: ciFiles(site, top),
    hooks: hookFiles(site, top, facts?.hooksFolder),
    envFiles: envFiles(site),
    production: signsOfProduction(site, process.env),
  };
  const readiness = [
    ...missingSubmodules(site),
    ...dependencyShortfalls(site, top, process.env),
    ...missingKeys(site, process.env),
    ...(await runtimeShortfalls(site, top)),
    ...(facts?.hasIdentity === false ? [NO_IDENTITY] : []),
  ];
  const homes = memoryHomes(site);
  const unreadable = [...site.problems].map(([file, problem]) => ({ file, problem }));
  return { memoryHomes: homes, signals, readiness, unreadable };
}
