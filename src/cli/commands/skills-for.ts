import { projectRoot } from "../../contract/find.ts";
import { readOffers } from "../../skills/catalogues.ts";
import { readInstalled } from "../../skills/homes.ts";
import { skillsFor } from "../../skills/search.ts";
import { matchesText } from "../../views/skills.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["<task...>"],
  flags: { json: JSON_FLAG },
  examples: ['proofloop skills for "speed up slow Postgres queries"'],
  run({ flags, args }) {
    const { offers, unavailable } = readOffers();
    const matches = skillsFor(args.join(" "), readInstalled(projectRoot(process.cwd())).installed, offers);
    return report(flags.json, { ...matches, unavailable }, matchesText(matches, unavailable));
  },
});
