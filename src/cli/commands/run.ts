import { loadContract } from "../../contract/load.ts";
import { planRun } from "../../loop/plan.ts";
import { planText } from "../../views/plan.ts";
import { CONTRACT_FLAG, type Command, defineCommand } from "../command.ts";
import { drive } from "../drive.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  flags: {
    contract: CONTRACT_FLAG,
    dryRun: { type: Boolean, description: "Show the plan and the exact prompts, and call no agent" },
    fresh: { type: Boolean, description: "Start a new campaign, with a new baseline and a full budget" },
    worktree: { type: Boolean, description: "Work in a worktree, whatever the contract says" },
    ifRed: { type: Boolean, description: "Call no agent if every check is green" },
    acceptContract: { type: Boolean, description: "Accept a contract that changed after an interrupted iteration" },
    json: { type: Boolean, description: "Print one ledger event a line; the last has the reason" },
  },
  examples: ["proofloop run", "proofloop run --dry-run", "proofloop run --contract nightly.md --json"],
  operatorOnly: true,
  async run({ flags: { contract: named, dryRun, json, ...options } }) {
    const contract = loadContract(process.cwd(), named);
    if (!dryRun) return drive(contract, options, json);
    const plan = await planRun(contract, options.fresh ?? false);
    return report(json, plan, planText(plan));
  },
});
