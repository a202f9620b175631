// Refuses a contract whose checks cannot be believed.
import { dirname } from "node:path";
import { fromProject } from "../agents/launch.ts";
import { statedChecks } from "../contract/checks.ts";
import type { Contract } from "../contract/schema.ts";
import { readState } from "../ledger/read.ts";
import { maskText } from "../prove/masked.ts";
import { analyseMasks } from "../prove/masks/analyse.ts";
import { argvOf, formatCommand } from "../system/command.ts";
import { Refusal } from "../system/errors.ts";
import { pathsOf } from "../system/loop-paths.ts";
import { redactorFor } from "../system/secrets.ts";

export const maskedCheck = (command: string, said: string): Refusal =>
  new Refusal(
    `The check \`${command}\` is masked, so its exit code proves nothing:\n${said}`,
    "Repair it. If it is meant so, give its criterion `allowMasked: true`, or write the gate as `{ check: COMMAND, allowMasked: true }`.",
  );

export async function requireUnmasked(contract: Contract): Promise<void> {
  const project = dirname(contract.file);
  const criteria = contract.criteria.filter(({ allowMasked }) => !allowMasked);
  const checks = statedChecks(contract).flatMap(({ check, allowMasked }) => (allowMasked ? [] : [check]));
  for (const { holdout } of criteria) if (holdout) checks.push(fromProject(await argvOf(holdout), contract));
  for (const command of checks) {
    const { masks } = await analyseMasks(command, project);
    if (masks.length === 0) continue;
    // The mask may be an unfinished attempt's, which the guard sets aside. Any that outlasts that is refused then.
    if (readState(pathsOf(project, contract.name)).campaign?.open) return;
    throw maskedCheck(formatCommand(command), redactorFor(project)(masks.map(maskText).join("\n")));
  }
}
