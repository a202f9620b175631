// What the package managers need of a copy of the project, and which of its folders they write. Pure.

import type { CopyNeeds, CopyPlace, FolderFiles } from "proofloop/sdk";
import { allEcosystems, BUILT_IN_ECOSYSTEMS } from "../../host/ecosystems.ts";
import { isDependencyFile } from "./installs.ts";
import { folderOf, inFolder, upFrom } from "./paths.ts";

const DECLARED = BUILT_IN_ECOSYSTEMS.flatMap(({ installers }) => installers.flatMap(({ inCopy }) => inCopy ?? []));

/** The names of the files that show a project. */
export const PROJECT_MARKS: string[] = DECLARED.flatMap(({ marks }) => marks);

/** `marked` are the tracked files with such a name. An ignored one counts in the loop's project and above it. */
export function needsOf(marked: string[], copy: CopyPlace): Required<CopyNeeds> {
  const needs = DECLARED.map(({ marks, needs }) => {
    const tracked = marked.filter((path) => marks.some((name) => path === inFolder(folderOf(path), name)));
    const folders = new Set([...upFrom(copy.project), ...tracked.map(folderOf)]);
    return needs(
      [...folders].filter((folder) => marks.some((name) => copy.files.exists(inFolder(folder, name)))),
      copy,
    );
  });
  return {
    env: Object.assign({}, ...needs.map(({ env }) => env)),
    files: Object.assign({}, ...needs.map(({ files }) => files)),
    installs: needs.flatMap(({ installs = [] }) => installs),
  };
}

/** Whether `path` is where packages are installed, like node_modules. */
export const holdsPackages = (path: string, files: FolderFiles): boolean =>
  allEcosystems().some(({ installsInto }) => installsInto?.(path, files));

/** Whether an install or a build may write `path`. */
export const toolsWrite = (path: string, files: FolderFiles): boolean =>
  isDependencyFile(path) ||
  upFrom(path)
    .slice(0, -1)
    .some(
      (above) => holdsPackages(above, files) || allEcosystems().some(({ buildsInto }) => buildsInto?.(above, files)),
    );
