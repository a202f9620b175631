import type { Contract } from "../../contract/schema.ts";
import type { Ending } from "../../ledger/events.ts";
import { readState } from "../../ledger/read.ts";
import { runPlanner } from "../../loop/plan-only.ts";
import { pathsOfContract } from "../../system/loop-paths.ts";
import { commandFor } from "../../views/named-contract.ts";
import { describePlanningEvent, orderOfWork, orderText } from "../../views/order-of-work.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { ANSWER_FLAGS } from "../contract-flags.ts";
import { type DriveOptions, drive } from "../drive.ts";
import { loopToRun } from "../loop-to-run.ts";
import { print, report } from "../output.ts";
import { operatorText } from "../values.ts";

/** Only for the exit code. The ledger has the run as paused. */
const PLANNED: Ending = { reason: "nothing-to-do", detail: "" };

/** Plans, and shows the plan. `mayReturn` says that it can still be sent back. */
async function planOnce(
  contract: Contract,
  options: DriveOptions,
  remark: string | undefined,
  json: boolean | undefined,
): Promise<{ code: number; mayReturn: boolean }> {
  const runner: DriveOptions["runner"] = async (_, given) =>
    (await runPlanner(contract, given ?? {}, remark)) ?? PLANNED;
  const code = await drive(contract, { ...options, runner, describe: describePlanningEvent, silent: json }, json);
  const order = orderOfWork(readState(pathsOfContract(contract)));
  if (json || (code === 0 && !order.reason)) report(json, order, orderText(order));
  return { code, mayReturn: code === 0 && order.mayReturn };
}

/** Undefined if the person accepts the plan. */
async function askForRemark(): Promise<string | undefined> {
  const { askOne, askText } = await import("../../setup/interview/ask.ts");
  const accepts = await askOne("Is this plan right?", [
    { value: true, label: "Yes, accept it" },
    { value: false, label: "No, send it back with a remark" },
  ]);
  return accepts ? undefined : operatorText([await askText("What should the planner change?")]);
}

export const command: Command = defineCommand({
  flags: {
    contract: CONTRACT_FLAG,
    ...ANSWER_FLAGS,
    remark: { type: String, placeholder: "<text>", description: "Send the plan back to the planner with these words" },
    fresh: { type: Boolean, description: "Start a new campaign, and plan anew" },
    committed: { type: Boolean, description: "Start from the last commit, without your uncommitted work" },
    json: JSON_FLAG,
  },
  examples: [
    'proofloop plan --goal "Add discount codes"',
    "proofloop plan --spec SPEC.md",
    'proofloop plan --remark "A code can expire"',
  ],
  operatorOnly: true,
  loop: "own",
  async run({ flags }) {
    const { json, fresh, committed } = flags;
    let remark = flags.remark === undefined ? undefined : operatorText([flags.remark]);
    const { contract, named } = await loopToRun(flags, true);
    const canAsk = !json && process.stdin.isTTY && process.stdout.isTTY;
    for (let first = true; ; first = false) {
      const { code, mayReturn } = await planOnce(contract, { named, committed, fresh: fresh && first }, remark, json);
      remark = mayReturn && canAsk ? await askForRemark() : undefined;
      if (remark) continue;
      const sendBack =
        mayReturn && !canAsk ? ` \`${commandFor("plan", named)} --remark "your words"\` sends the plan back.` : "";
      if (code === 0 && !json) print(`\nNext: \`${commandFor("run", named)}\` does the work.${sendBack}`);
      return code;
    }
  },
});
