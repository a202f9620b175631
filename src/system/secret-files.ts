// Which files of a project hold secrets, and where they are.

import type { Dirent } from "node:fs";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { codeOf } from "./errors.ts";
import { findUp } from "./files.ts";
import { Git } from "./git.ts";

/** How a file is read. `credentials` has names and values. So has `settings`, which is not made for secrets. */
export type SecretFileKind = "env" | "netrc" | "pgpass" | "key" | "credentials" | "settings";

const SAMPLE = /[._-](?:example|sample|template|dist)\b/;

const KINDS: [SecretFileKind, RegExp][] = [
  ["env", /^\.(?:env|envrc|dev\.vars|flaskenv|secrets?)(?:[._-].+)?$|\.env$/],
  ["netrc", /^[._]netrc$/],
  ["pgpass", /^\.pgpass$/],
  [
    "key",
    /^id_(?:rsa|ed25519|ecdsa)$|^\.git-credentials$|\.(?:key|pem|secret|token)$|^(?:[\w.-]*[._-])?(?:token|password|secret|api[_-]?key)(?:\.txt)?$/,
  ],
  [
    "credentials",
    /^\.(?:npmrc|yarnrc\.yml|pypirc|my\.cnf)$|\.tfvars$|^(?:secrets?|credentials|auth|service-account)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|properties)$|^credentials$/,
  ],
  ["settings", /\.(?:json|ya?ml|toml|ini|conf|cnf|cfg|properties)$/],
];

export function kindOfSecretFile(path: string): SecretFileKind | undefined {
  const name = basename(path);
  return SAMPLE.test(name) ? undefined : KINDS.find(([, pattern]) => pattern.test(name))?.[0];
}

export const isEnvFile = (name: string): boolean => /^\.env(?:\..+)?$|\.env$/.test(name) && !SAMPLE.test(name);

/** Whether files of this name are made to hold secrets, and nothing else. */
export const isSecretFile = (name: string): boolean =>
  isEnvFile(name) ||
  /^(?:\.envrc|\.dev\.vars|\.netrc|\.pgpass|id_(?:rsa|ed25519|ecdsa))$|\.(?:key|p12|pfx)$/.test(name);

/** Whether a file of this name may hold secrets as a matter of course, as `.npmrc` does. */
export const mayHoldSecrets = (path: string): boolean => (kindOfSecretFile(path) ?? "settings") !== "settings";

/** git names an ignored folder and not its content. Of all such folders, this many entries are looked at. */
const ENTRIES_SEARCHED = 20_000;
const NOT_SEARCHED = /^(?:node_modules|vendor|__pycache__|\.git|\.proofloop)$/;
/** The marks of a cache and of a virtual environment. */
const TOOLS_FOLDER = /^(?:CACHEDIR\.TAG|pyvenv\.cfg)$/;

function entriesOf(folder: string): Dirent[] {
  try {
    return NOT_SEARCHED.test(basename(folder)) ? [] : readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (!codeOf(error)) throw error;
    return [];
  }
}

/** The files for secrets below `folders`, the nearest first. */
function search(folders: string[]): string[] {
  const [waiting, found]: [string[], string[]] = [[...folders], []];
  let seen = 0;
  for (const [index, folder] of waiting.entries()) {
    if (index >= folders.length && seen > ENTRIES_SEARCHED) break;
    const entries = entriesOf(folder);
    if (entries.some(({ name }) => TOOLS_FOLDER.test(name))) continue;
    seen += entries.length;
    for (const entry of entries) {
      if (entry.isDirectory()) waiting.push(join(folder, entry.name));
      else if (mayHoldSecrets(entry.name)) found.push(join(folder, entry.name));
    }
  }
  return found;
}

const SETTINGS_READ = 100;

/** The files to read among the `untracked` paths below `root`, in which a folder ends in a slash. */
function amongUntracked(root: string, untracked: string[]): string[] {
  const settings = untracked.filter((path) => kindOfSecretFile(path) === "settings").slice(0, SETTINGS_READ);
  const inRoot = (paths: string[]): string[] => paths.map((path) => join(root, path));
  return [
    ...inRoot([...untracked.filter(mayHoldSecrets), ...settings]),
    ...search(inRoot(untracked.filter((path) => path.endsWith("/")))),
  ];
}

/** The files that may hold secrets, in the whole repository that `folder` lies in. */
export function findSecretFiles(folder: string, { tracked = true } = {}): string[] {
  const root = findUp(".git", folder);
  const listed = root && new Git(root).ask(["ls-files", "-z", "-t", "--stage", "-o", "--directory"]);
  if (!root || listed === undefined) return search([folder]);
  const [untracked, found]: [string[], string[]] = [[], []];
  for (const line of listed.split("\0")) {
    const path = line.startsWith("?") ? line.slice(2) : line.slice(line.indexOf("\t") + 1);
    if (line.startsWith("?")) untracked.push(path);
    else if (line.startsWith("160000", 2)) {
      const submodule = join(root, path);
      if (findUp(".git", submodule) === submodule) found.push(...findSecretFiles(submodule, { tracked }));
    } else if (tracked && mayHoldSecrets(path)) found.push(join(root, path));
  }
  return [...found, ...amongUntracked(root, untracked)];
}
