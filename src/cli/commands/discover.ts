import { discover } from "../../discover/discover.ts";
import { surveyProject } from "../../discover/survey/survey.ts";
import { discoveryText } from "../../views/discovery.ts";
import { surveyText } from "../../views/survey.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  flags: { json: JSON_FLAG },
  examples: ["proofloop discover", "proofloop discover --json"],
  async run({ flags }) {
    const [discovery, survey] = await Promise.all([discover(process.cwd()), surveyProject(process.cwd())]);
    const more = survey.unreadable.filter(({ file }) => !discovery.unreadable.some((entry) => entry.file === file));
    const found = { ...discovery, ...survey, unreadable: [...more, ...discovery.unreadable] };
    return report(flags.json, found, `${discoveryText(found)}\n\n${surveyText(survey)}`);
  },
});
