import type { Audit } from "../skills/audit.ts";
import { firstOfEachName, type Offers } from "../skills/catalogues.ts";
import { type Header, LONGEST_DESCRIPTION } from "../skills/format.ts";
import type { Installed } from "../skills/homes.ts";
import type { Step } from "../skills/manage.ts";
import type { Matches } from "../skills/search.ts";
import { counted, oneLine, shellWord } from "../system/text.ts";
import { notes, section } from "./sections.ts";

const skillLine = ({ name, description }: Header, note: string): string =>
  `${oneLine(name, 64)} (${oneLine(note)})\n    ${oneLine(description, 110)}`;

const sourceWords = (source: string): string => source.replace("https://github.com/", "");

const UNAVAILABLE = "Unavailable, so shown as last read";

export function stepLines(steps: Step[], dryRun: boolean | undefined): string[] {
  const lines = steps.map(
    ({ action, folder, losesChanges }) =>
      `${action.padEnd(7)}${folder}${losesChanges ? ", giving up your changes" : ""}`,
  );
  return dryRun ? [...lines, "This was a dry run: nothing was changed."] : lines;
}

export function auditText({ tokens, skills, overlong, duplicates }: Audit, unreadable: string[]): string {
  const problems = [
    ...notes(
      `Descriptions over ${LONGEST_DESCRIPTION} characters`,
      overlong.map(({ folder, characters }) => `${folder}: ${characters}`),
    ),
    ...notes(
      "Duplicates",
      duplicates.map(({ cause, folders }) => `${cause}: ${folders.join(", ")}`),
    ),
    ...notes("Unreadable", unreadable),
  ];
  return [
    `${counted(skills.length, "skill")}: about ${counted(tokens, "token")} of names and descriptions in every prompt.`,
    ...notes(
      "Tokens",
      skills.map((skill) => `${skill.name}: ${skill.tokens}`),
    ),
    ...(problems.length > 0 ? problems : ["No duplicate, and no overlong description."]),
  ].join("\n\n");
}

export function matchesText({ installed, offers }: Matches, unavailable: string[]): string {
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
    found.length > 0 ? found : ["No known skill shares two telling words with that task. See `proofloop skills list`."];
  return [...parts, ...notes(UNAVAILABLE, unavailable)].join("\n\n");
}

export function listText(installed: Installed[], unreadable: string[], { offers, unavailable }: Offers): string {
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
  return parts.join("\n\n");
}
