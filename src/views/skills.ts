import type { Audit } from "../skills/audit.ts";
import { type Header, LONGEST_DESCRIPTION } from "../skills/format.ts";
import type { Step } from "../skills/manage.ts";
import { counted, oneLine } from "../system/text.ts";

export const skillLine = ({ name, description }: Header, note: string): string =>
  `  ${oneLine(name, 64)} (${oneLine(note)})\n    ${oneLine(description, 110)}`;

export const sourceWords = (source: string): string => source.replace("https://github.com/", "");

export const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? [[oneLine(title), ...lines].join("\n")] : [];

export const notes = (title: string, lines: string[]): string[] =>
  section(
    title,
    lines.map((line) => `  ${oneLine(line, 400)}`),
  );

export const UNAVAILABLE = "Unavailable, so shown as last read";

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
