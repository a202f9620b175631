// Which commands bring a folder's installed packages in line with its changed manifests. Pure.

import { isDeepStrictEqual } from "node:util";
import type { Ecosystem, FolderFiles, Install, Installer, InstallProject, ManifestChange } from "proofloop/sdk";
import { allEcosystems } from "../../host/ecosystems.ts";
import { folderOf, inFolder } from "./paths.ts";

export type { FolderFiles, Install, ManifestChange };

const reads = ({ manifests, installers }: Ecosystem, path: string): boolean =>
  manifests.some(({ pattern }) => pattern.test(path)) ||
  installers.some(({ locks }) => locks.some((lock) => path === inFolder(folderOf(path), lock)));

/** Whether `path` is a manifest or a lock file, by its name. */
export const isDependencyFile = (path: string): boolean => allEcosystems().some((ecosystem) => reads(ecosystem, path));

function touchesDependencies({ manifests }: Ecosystem, root: string, change: ManifestChange): boolean {
  const { path, before = "", after = "" } = change;
  const read = manifests.find(({ pattern }) => pattern.test(path))?.dependencies ?? ((text: string) => text);
  const isMember = folderOf(path) !== root;
  return !isDeepStrictEqual(read(before, isMember), read(after, isMember));
}

function projectsOf(ecosystem: Ecosystem, changes: ManifestChange[], files: FolderFiles): InstallProject[] {
  const byRoot = Map.groupBy(
    changes.filter(({ path }) => reads(ecosystem, path)),
    ({ path }) => ecosystem.rootOf(path, files),
  );
  return [...byRoot].flatMap(([folder, own]) => {
    if (folder === undefined) return [];
    const touching = own.filter((change) => touchesDependencies(ecosystem, folder, change));
    return touching.length > 0 ? [{ folder, files, changes: touching }] : [];
  });
}

/** A committed lock file names the tool. An ignored one is only a hint, because a fresh clone would not have it. */
function installOf({ installers }: Ecosystem, project: InstallProject): Install[] {
  const { folder, files } = project;
  const locksOf = ({ locks }: Installer): string[] =>
    locks.map((lock) => inFolder(folder, lock)).filter((path) => files.exists(path));
  const frozen = installers.filter((tool) => locksOf(tool).some((path) => !files.isIgnored?.(path)));
  const candidates = frozen.length > 0 ? frozen : installers;
  const tool =
    candidates.find((candidate) => candidate.isUsed?.(project)) ??
    candidates.find((candidate) => locksOf(candidate).length > 0) ??
    candidates[0];
  const command = tool?.commands(project, frozen.length > 0).join(" && ");
  return command ? [{ folder, command, ...(tool?.env && { env: tool.env }) }] : [];
}

/** The commands to run, in order, in a folder that has the changed files and the packages from before the changes. */
export const installsFor = (changes: ManifestChange[], files: FolderFiles): Install[] =>
  allEcosystems().flatMap((ecosystem) =>
    projectsOf(ecosystem, changes, files)
      .sort((one, other) => (one.folder < other.folder ? -1 : 1))
      .flatMap((project) => installOf(ecosystem, project)),
  );
