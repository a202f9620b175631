import { examineProject } from "../../discover/examine.ts";
import { discoveryText } from "../../views/discovery.ts";
import { surveyText } from "../../views/survey.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  flags: { json: JSON_FLAG },
  examples: ["proofloop discover", "proofloop discover --json"],
  async run({ flags }) {
    const found = await examineProject(process.cwd());
    return report(flags.json, found, `${discoveryText(found)}\n\n${surveyText(found)}`);
  },
});
