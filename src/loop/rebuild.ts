import type { Run } from "./context.ts";
import { runOnce } from "./run-once.ts";

/** The build that the project declares. Discovery never proposes a command that serves, publishes or rewrites source. */
async function declaredBuild({ contract, workspace }: Run): Promise<string | undefined> {
  if (contract.production) return undefined;
  const { discover } = await import("../discover/discover.ts");
  const { checks } = await discover(workspace.directory);
  const isForbidden = (command: string): boolean => contract.workspace.forbid.some((words) => command.includes(words));
  return checks.find(({ kind, installed, command }) => kind === "build" && installed && !isForbidden(command))?.command;
}

/** Makes the ignored files that follow from the tree, as someone with a fresh clone would. */
export async function rebuild(run: Run): Promise<void> {
  for (const command of [run.contract.workspace.setup, await declaredBuild(run)]) {
    if (command) await runOnce(run, command, "rebuild");
    run.signal.throwIfAborted();
  }
}
