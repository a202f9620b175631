import { CONTRACT_FILE, findContract } from "../../contract/find.ts";
import { readContract } from "../../contract/load.ts";
import { audit, auditRecorded } from "../../loop/in-copy/audit.ts";
import { Refusal } from "../../system/errors.ts";
import { auditText } from "../../views/review.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { driveInCopy, KEEP_FLAG } from "../in-copy.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["[revision]"],
  flags: { contract: CONTRACT_FLAG, keep: KEEP_FLAG, json: JSON_FLAG },
  examples: ["proofloop audit", "proofloop audit origin/proofloop/loop --json"],
  // It runs the holdouts, which a maker may not try its work against.
  operatorOnly: true,
  async run({ flags, args: [revision] }) {
    const file = findContract(process.cwd(), flags.contract);
    const contract = file === undefined ? undefined : readContract(file);
    const result = await driveInCopy(flags, async (options) => {
      const recorded = flags.contract === undefined ? await auditRecorded(contract, revision, options) : undefined;
      return recorded ?? (contract && audit(contract, revision, options));
    });
    if (!result)
      throw new Refusal(
        `There is no ${CONTRACT_FILE} here or above, and no commit of ${revision ?? "HEAD"} records a loop's checks.`,
        "Name the loop's branch, as in `proofloop audit origin/proofloop/loop`, or a contract with --contract.",
      );
    report(flags.json, result, auditText(result));
    return result.holds ? 0 : 1;
  },
});
