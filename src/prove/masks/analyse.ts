import { type CommandSpec, formatCommand } from "../../system/command.ts";
import { which } from "../../system/processes/which.ts";
import type { Env } from "../../system/runtime.ts";
import type { Analysis } from "./findings.ts";
import { isChore } from "./tools.ts";

/** Follows a check to what it finally runs, and finds where a failure would be lost. Runs nothing. */
export async function analyseMasks(command: CommandSpec, cwd: string, added?: Env): Promise<Analysis> {
  const env = added ? { ...process.env, ...added } : process.env;
  const [program = ""] = typeof command === "string" ? [] : command;
  if (!isChore(program) || program === "env" || program === "find")
    return (await import("./examine.ts")).examine(command, cwd, env);
  const programs = [which(program, cwd, env) ?? []].flat();
  return { masks: [], unseen: [], starts: [], resolution: { commands: [formatCommand(command)], programs, files: [] } };
}
