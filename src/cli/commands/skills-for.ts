import { projectRoot } from "../../contract/find.ts";
import { firstOfEachName, readOffers } from "../../skills/catalogues.ts";
import { readInstalled } from "../../skills/homes.ts";
import { rank } from "../../skills/rank.ts";
import { shellWord } from "../../system/text.ts";
import { notes, section, skillLine, sourceWords, UNAVAILABLE } from "../../views/skills.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

const MOST = 5;

export const command: Command = defineCommand({
  parameters: ["<task...>"],
  flags: { json: JSON_FLAG },
  examples: ['proofloop skills for "speed up slow Postgres queries"'],
  run({ flags, args }) {
    const task = args.join(" ");
    const present = firstOfEachName(readInstalled(projectRoot(process.cwd())).installed);
    const { offers: all, unavailable } = readOffers();
    const names = new Set(present.map(({ name }) => name));
    // A catalogue's words for an installed skill count too, and never lead to a second installation.
    const described = present.flatMap((skill) => [
      skill,
      ...all.filter(({ name }) => name === skill.name).map(({ description }) => ({ ...skill, description })),
    ]);
    const installed = firstOfEachName(rank(task, described)).slice(0, MOST);
    const offers = rank(task, all)
      .filter(({ name }) => !names.has(name))
      .slice(0, MOST);
    const found = [
      ...section(
        "Installed",
        installed.map((skill) => skillLine(skill, `${skill.folder}; on ${skill.matched.join(", ")}`)),
      ),
      ...section(
        "In catalogues",
        offers.map((skill) => skillLine(skill, `${sourceWords(skill.source)}; on ${skill.matched.join(", ")}`)),
      ),
      ...offers.slice(0, 1).map(({ name }) => `Install with \`proofloop skills install ${shellWord(name)}\`.`),
    ];
    const parts =
      found.length > 0
        ? found
        : ["No known skill shares two telling words with that task. See `proofloop skills list`."];
    return report(
      flags.json,
      { installed, offers, unavailable },
      [...parts, ...notes(UNAVAILABLE, unavailable)].join("\n\n"),
    );
  },
});
