import { projectRoot } from "../../contract/find.ts";
import { firstOfEachName, readOffers } from "../../skills/catalogues.ts";
import { readInstalled } from "../../skills/homes.ts";
import { notes, section, skillLine, sourceWords, UNAVAILABLE } from "../../views/skills.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  flags: { refresh: { type: Boolean, description: "Fetch your catalogues' URLs again" }, json: JSON_FLAG },
  examples: ["proofloop skills list", "proofloop skills list --refresh"],
  run({ flags }) {
    const { installed, unreadable } = readInstalled(projectRoot(process.cwd()));
    const { offers, unavailable } = readOffers(flags.refresh);
    const parts = [
      ...[...Map.groupBy(offers, ({ niche }) => niche)].flatMap(([niche, skills]) =>
        section(
          niche,
          skills.map((skill) => skillLine(skill, sourceWords(skill.source))),
        ),
      ),
      ...section(
        "Installed",
        firstOfEachName(installed).map((skill) => skillLine(skill, skill.folder)),
      ),
      ...notes("Unreadable", unreadable),
      ...notes(UNAVAILABLE, unavailable),
      "Install by name or niche, as in `proofloop skills install debugging`.",
    ];
    return report(flags.json, { installed, offers, unavailable, unreadable }, parts.join("\n\n"));
  },
});
