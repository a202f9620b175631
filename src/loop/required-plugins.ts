// Refuses a contract whose plugins would not guard it.
import { dirname, resolve } from "node:path";
import { statedChecks } from "../contract/checks.ts";
import type { Contract } from "../contract/schema.ts";
import { outsideRunners } from "../host/runners.ts";
import { analyseMasks } from "../prove/masks/analyse.ts";
import { outsideRunnersIn } from "../prove/started.ts";
import { formatCommand } from "../system/command.ts";
import { Refusal } from "../system/errors.ts";

/** A contract only asks for a plugin. Whether it runs is each user's decision. */
export async function requirePlugins(contract: Contract): Promise<void> {
  const project = dirname(contract.file);
  for (const path of contract.plugins ?? [])
    (await import("../host/required.ts")).requireTrusted(resolve(project, path), path);
  for (const { check } of outsideRunners().length > 0 ? statedChecks(contract) : []) {
    for (const { runner } of outsideRunnersIn((await analyseMasks(check, project)).starts)) {
      const problem = runner.objection();
      if (problem)
        throw new Refusal(
          `The check \`${formatCommand(check)}\` needs the plugin ${runner.plugin.name}, and ${problem}.`,
        );
    }
  }
}
