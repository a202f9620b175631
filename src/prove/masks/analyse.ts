import { type CommandSpec, formatCommand, stepsOf } from "../../system/command.ts";
import { which } from "../../system/which.ts";
import type { Analysis } from "./findings.ts";

export type { Analysis, Mask, Resolution } from "./findings.ts";

/** Follows a check to what it finally runs. Runs nothing. */
export async function analyseMasks(command: CommandSpec, cwd: string): Promise<Analysis> {
  const steps = await stepsOf(command);
  const programs = steps.flatMap(([program = ""]) => which(program, cwd) ?? []);
  return { masks: [], unseen: [], resolution: { commands: steps.map(formatCommand), programs, files: [] } };
}
