import { readState } from "../../ledger/read.ts";
import { findRejected } from "../../loop/accept.ts";
import { diffRedactor } from "../../system/secret-marks.ts";
import { forContract } from "../../views/named-contract.ts";
import { historyGit } from "../../workspace/in-place/snapshot-store.ts";
import { patchBetween } from "../../workspace/trees/trees.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { locateLoop } from "../locate.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["[iteration]"],
  flags: { contract: CONTRACT_FLAG, json: JSON_FLAG },
  examples: ["proofloop attempt", "proofloop attempt 3"],
  async run({ flags, args: [named] }) {
    const paths = await locateLoop(flags.contract);
    const attempt = findRejected(readState(paths), named);
    const { iteration, criterion, cause, summary, ref } = attempt;
    const patch = diffRedactor(paths)(patchBetween(historyGit(paths), attempt.from, attempt.to));
    const advice = forContract(
      `If this change is right, take it with \`proofloop accept ${iteration}\`.`,
      flags.contract,
    );
    const parts = [
      `Iteration ${iteration}, on "${criterion}", was set aside (${cause}) and is kept as ${ref}.`,
      summary,
      ...(patch ? [patch.trimEnd()] : []),
      ...(patch || attempt.withSecrets ? [advice] : []),
    ];
    return report(flags.json, { ...attempt, patch }, parts.join("\n\n"));
  },
});
