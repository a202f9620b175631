import { loadContract } from "../../contract/load.ts";
import { acceptAttempt } from "../../loop/accept.ts";
import { counted, oneLine } from "../../system/text.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { advise } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["[iteration]"],
  flags: { contract: CONTRACT_FLAG, json: JSON_FLAG },
  examples: ["proofloop accept", "proofloop accept 3"],
  operatorOnly: true,
  async run({ flags, args: [iteration] }) {
    const accepted = await acceptAttempt(loadContract(process.cwd(), flags.contract), iteration);
    const lines = [
      `Accepted the attempt of iteration ${accepted.iteration}, ${counted(accepted.files.length, "file")}: ${oneLine(accepted.files.join(", "))}`,
      "Its judge files are now the pinned ones. `proofloop run` proves, verifies and lands it.",
    ];
    return advise(flags, accepted, lines.join("\n"));
  },
});
