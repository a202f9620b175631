import { dirname, resolve } from "node:path";
import type { Contract } from "../../contract/schema.ts";
import { type Declared, declaredFiles } from "../../guard/declared-files.ts";
import { resolveCheck } from "../../guard/resolve-check.ts";
import { outsideRunners } from "../../host/runners.ts";
import { pathIn } from "../../prove/in-folder.ts";
import type { Start } from "../../prove/masks/findings.ts";
import { outsideRunnersIn } from "../../prove/started.ts";
import type { CommandSpec } from "../../system/command.ts";
import type { Candidate } from "./candidate.ts";

/** A plugin's runner that a check starts, and the folder where it does, from the top of the repository. */
export interface StartedRunner {
  name: string;
  folder: string;
}

export const startedRunners = (starts: Start[], root: string): StartedRunner[] =>
  outsideRunnersIn(starts).map(({ runner, folder }) => ({ name: runner.name, folder: pathIn(root, folder) ?? "" }));

/** A contract that names a plugin needs its runners, even where a check starts them out of sight, as in a container. */
async function requiredRunners({ plugins = [], file }: Contract, prefix: string): Promise<StartedRunner[]> {
  if (plugins.length === 0) return [];
  const { addedAs } = await import("../../host/required.ts");
  const hashes = plugins.flatMap((path) => addedAs(resolve(dirname(file), path)));
  return outsideRunners().flatMap(({ name, plugin }) => (hashes.includes(plugin.hash) ? { name, folder: prefix } : []));
}

/**
 * The files that the contract and the plugins name as judge files. `pinned` are the runners that the checks started at the
 * baseline. The checks are followed again because a plugin may have been added since.
 */
export async function declaredIn(
  { contract, folder, prefix }: Candidate,
  commands: CommandSpec[],
  pinned: StartedRunner[],
): Promise<(path: string) => Declared | undefined> {
  const started = [...pinned, ...(await requiredRunners(contract, prefix))];
  for (const command of outsideRunners().length > 0 ? commands : [])
    started.push(...startedRunners((await resolveCheck(folder, command)).starts, folder.root));
  const runners = started.flatMap(({ name, folder }) =>
    outsideRunners().flatMap((runner) => (runner.name === name ? { runner, folder } : [])),
  );
  return declaredFiles({ pin: contract.workspace.pin, plugins: contract.plugins }, runners, prefix);
}
