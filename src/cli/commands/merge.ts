import { loadContract } from "../../contract/load.ts";
import { merge } from "../../loop/in-copy/merge.ts";
import { mergeText } from "../../views/merge.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { driveInCopy } from "../in-copy.ts";
import { advise } from "../output.ts";

export const command: Command = defineCommand({
  flags: { contract: CONTRACT_FLAG, json: JSON_FLAG },
  examples: ["proofloop merge", "proofloop merge --json"],
  operatorOnly: true,
  async run({ flags }) {
    const contract = loadContract(process.cwd(), flags.contract);
    const result = await driveInCopy(flags, (options) => merge(contract, options));
    advise(flags, result, mergeText(result));
    return result.merged ? 0 : 1;
  },
});
