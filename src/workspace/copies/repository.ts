// A copy's own repository. It borrows the user's objects, and nothing that is done in it reaches theirs.

import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { entriesIn } from "../../system/files.ts";
import type { Git } from "../../system/git.ts";
import { makeLink, removeAll } from "../../system/paths.ts";
import type { Relocate } from "./relocate.ts";
import { relocatedBytes } from "./relocate.ts";

type Setting = [key: string, value: string];
type RepositoryFile = { link: string } | { bytes: Buffer; mode: number };

/** What such a repository takes over from the user's. */
export interface RepositoryTemplate {
  objects: string;
  settings: Setting[];
  /** Hooks, ignore rules and the like, by their path in git's folder. */
  files: Map<string, RepositoryFile>;
  /** The branches and tags, as the lines of `packed-refs`. */
  refs: string;
}

/** These describe the user's repository itself, or its place. */
const NOT_TAKEN =
  /^(?:core\.(?:bare|worktree|repositoryformatversion|fsmonitor|splitindex|untrackedcache)$|extensions\.(?!objectformat$|partialclone$)|include\.|includeif\.|index\.|maintenance\.|remote\..*\.pushurl$)/;
/** The user's own settings may give these only to repositories in some folders. */
const TAKEN_FROM_ANYWHERE = /^(?:user\.|author\.|committer\.|gpg\.|commit\.|core\.(?:hookspath|excludesfile)$)/;
/** What a repository keeps from turn to turn, since commits may rest on it. */
const LASTING = ["objects", "modules", "lfs"];

function settingsOf(git: Git): Setting[] {
  const fields = git.fields(["config", "--list", "--show-scope", "-z"]);
  const settings: Setting[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [scope = "", entry = ""] = fields.slice(at, at + 2);
    const [key = "", ...lines] = entry.split("\n");
    const isTaken =
      scope === "local" || scope === "worktree"
        ? !NOT_TAKEN.test(key)
        : scope !== "command" && TAKEN_FROM_ANYWHERE.test(key);
    if (isTaken) settings.push([key, lines.length > 0 ? lines.join("\n") : "true"]);
  }
  return settings;
}

function filesOf(git: Git): Map<string, RepositoryFile> {
  const [own, shared] = [git.folder(), git.folder({ shared: true })];
  const below = (folder: string): string[] =>
    existsSync(join(shared, folder))
      ? readdirSync(join(shared, folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name))
      : [];
  const names = ["shallow", "info/exclude", "info/attributes", ...below("hooks"), ...below("git-crypt")];
  const sources = [
    ...names.map((name) => [name, join(shared, name)]),
    ["info/sparse-checkout", join(own, "info/sparse-checkout")],
  ];
  const files = new Map<string, RepositoryFile>();
  for (const [name = "", file = ""] of sources) {
    const stats = name.endsWith(".sample") ? undefined : lstatSync(file, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) files.set(name, { link: resolve(realpathSync(dirname(file)), readlinkSync(file)) });
    else if (stats?.isFile()) files.set(name, { bytes: readFileSync(file), mode: stats.mode });
  }
  return files;
}

export const refsOf = (git: Git): string =>
  git.raw([
    "for-each-ref",
    "--format=%(objectname) %(refname)",
    "refs/heads",
    "refs/tags",
    "refs/remotes",
    "refs/proofloop",
  ]);

export function readTemplate(git: Git): RepositoryTemplate {
  const [own, shared] = [settingsOf(git), git.folder({ shared: true })];
  const remotes = own.flatMap(([key]) => /^(remote\..*)\.url$/.exec(key)?.[1] ?? []);
  const settings: Setting[] = [
    ["core.repositoryformatversion", own.some(([key]) => key.startsWith("extensions.")) ? "1" : "0"],
    ["lfs.storage", join(shared, "lfs")],
    ...own,
    ...remotes.map((remote): Setting => [`${remote}.pushurl`, "/proofloop-never-pushes"]),
    ["gc.auto", "0"],
    ["maintenance.auto", "false"],
  ];
  return { objects: join(shared, "objects"), settings, files: filesOf(git), refs: refsOf(git) };
}

function configText(settings: Setting[], relocate: Relocate): string {
  const quoted = (text: string): string => `"${text.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const lines = settings.map(([key, value]) => {
    const [, section, subsection, name] = /^([^.]+)\.(?:(.*)\.)?([^.]+)$/s.exec(key) ?? [];
    const header = subsection === undefined ? section : `${section} ${quoted(subsection)}`;
    return `[${header}]\n\t${name} = ${quoted(key === "lfs.storage" ? value : relocate(value))}\n`;
  });
  return lines.join("");
}

export interface Head {
  commit: string;
  /** Without one, HEAD is detached. */
  branch?: string;
}

export const headText = ({ commit, branch }: Head): string => (branch ? `ref: refs/heads/${branch}\n` : `${commit}\n`);

/** Writes the repository `gitDir` anew, which undoes whatever was done to it. No program is started. */
export function writeRepository(gitDir: string, template: RepositoryTemplate, head: Head, relocate: Relocate): void {
  if (!lstatSync(gitDir, { throwIfNoEntry: false })?.isDirectory()) rmSync(gitDir, { force: true });
  for (const entry of entriesIn(gitDir)) if (!LASTING.includes(basename(entry))) removeAll(entry);
  const write = (name: string, content: string | Buffer, mode?: number): void => {
    mkdirSync(dirname(join(gitDir, name)), { recursive: true });
    writeFileSync(join(gitDir, name), content, { mode });
  };
  for (const folder of ["refs", "hooks"]) mkdirSync(join(gitDir, folder), { recursive: true });
  write("objects/info/alternates", `${template.objects}\n`);
  write("config", configText(template.settings, relocate));
  write("packed-refs", template.refs);
  if (head.branch) write(`refs/heads/${head.branch}`, `${head.commit}\n`);
  write("HEAD", headText(head));
  for (const [name, file] of template.files) {
    if (!("link" in file)) write(name, relocatedBytes(file.bytes, relocate) ?? file.bytes, file.mode);
    else {
      mkdirSync(dirname(join(gitDir, name)), { recursive: true });
      makeLink(relocate(file.link), join(gitDir, name));
    }
  }
}
