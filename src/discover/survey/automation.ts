import type { Folder } from "./folder.ts";

const WORKFLOW_FOLDERS = [".github/workflows", ".forgejo/workflows", ".gitea/workflows", ".circleci", ".buildkite"];
const CI_FILE =
  /^(?:Jenkinsfile|\.?(?:gitlab-ci|travis|drone|woodpecker|cirrus|appveyor|azure-pipelines|bitbucket-pipelines|cloudbuild)\.ya?ml)$/;
const HOOK_MANAGER =
  /^(?:\.husky|\.githooks|\.pre-commit-config\.ya?ml|\.?lefthook\.(?:ya?ml|toml)|\.overcommit\.yml)$/;
const HOOK = /^(?:pre|post|prepare|commit)-[a-z-]+$/;

const within = (folder: Folder, path: string, pattern: RegExp): string[] =>
  folder
    .names(path)
    .filter((name) => pattern.test(name))
    .map((name) => (path === "." ? name : `${path}/${name}`));

/** The files that set up continuous integration. `top` is the path to the top of the repository. */
export const ciFiles = (folder: Folder, top: string): string[] => [
  ...WORKFLOW_FOLDERS.flatMap((path) => within(folder, top === "." ? path : `${top}/${path}`, /\.ya?ml$/)),
  ...within(folder, top, CI_FILE),
];

/** The git hooks in place, and the files of the tools that manage them. */
export const hookFiles = (folder: Folder, top: string, hooksFolder: string | undefined): string[] => [
  ...within(folder, top, HOOK_MANAGER),
  ...(hooksFolder ? within(folder, hooksFolder, HOOK) : []),
];
