import { loadContract } from "../../contract/load.ts";
import { audit } from "../../loop/in-copy/audit.ts";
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
    const contract = loadContract(process.cwd(), flags.contract);
    const result = await driveInCopy(flags, (options) => audit(contract, revision, options));
    report(flags.json, result, auditText(result));
    return result.holds ? 0 : 1;
  },
});
