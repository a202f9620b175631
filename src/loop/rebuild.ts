import type { Run } from "./context.ts";
import { runOnce } from "./run-once.ts";

/** The contract does not name this command, so it is left out wherever the contract asks for care. */
async function projectsBuild({ contract, workspace }: Run): Promise<string | undefined> {
  if (contract.production) return undefined;
  const build = await (await import("../discover/build.ts")).buildOf(workspace.directory);
  return contract.workspace.forbid.some((words) => build?.includes(words)) ? undefined : build;
}

/** Makes the ignored files that follow from the tree, as someone with a fresh clone would. */
export async function rebuild(run: Run): Promise<void> {
  for (const command of [run.contract.workspace.setup, await projectsBuild(run)]) {
    if (command) await runOnce(run, command, "rebuild");
    run.signal.throwIfAborted();
  }
}
