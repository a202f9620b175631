import type { Site } from "./site.ts";

const WORKFLOW_FOLDERS = [".github/workflows", ".forgejo/workflows", ".gitea/workflows", ".circleci", ".buildkite"];
const CI_FILE =
  /^(?:Jenkinsfile|\.?(?:gitlab-ci|travis|drone|woodpecker|cirrus|appveyor|azure-pipelines|bitbucket-pipelines|cloudbuild)\.ya?ml)$/;
const HOOK_MANAGER =
  /^(?:\.husky|\.githooks|\.pre-commit-config\.ya?ml|\.?lefthook\.(?:ya?ml|toml)|\.overcommit\.yml)$/;
const HOOK = /^(?:pre|post|prepare|commit)-[a-z-]+$/;

const within = (site: Site, path: string, pattern: RegExp): string[] =>
  site
    .names(path)
    .filter((name) => pattern.test(name))
    .map((name) => (path === "." ? name : `${path}/${name}`));

/** The files that set up continuous integration. `top` is the path to the top of the repository. */
export const ciFiles = (site: Site, top: string): string[] => [
  ...WORKFLOW_FOLDERS.flatMap((path) => within(site, top === "." ? path : `${top}/${path}`, /\.ya?ml$/)),
  ...within(site, top, CI_FILE),
];

/** The git hooks in place, and the files of the tools that manage them. */
export const hookFiles = (site: Site, top: string, hooksFolder: string | undefined): string[] => [
  ...within(site, top, HOOK_MANAGER),
  ...(hooksFolder ? within(site, hooksFolder, HOOK) : []),
];
