// The pages of help that name no single command. Pure.

import { VERSION } from "../system/runtime.ts";
import type { Listing } from "./command.ts";
import { COMMANDS, GROUPS } from "./table.ts";

/** The commands that a day needs, in the order of that day. */
const DAILY = ["run", "plan", "status", "answer", "stop", "report", "merge"];

const TITLE = `Proofloop ${VERSION} keeps a coding agent working until a goal is proven.`;
const USAGE = "Usage: proofloop <command> [flags]";

const row = (name: string, text: string, width: number): string => `  ${name.padEnd(width)}${text}`;

const rows = (listings: Listing[], width = 18): string =>
  listings.flatMap(({ name, summary }) => (summary ? [row(name, summary, width)] : [])).join("\n");

/** A group's other commands by their first word, so that a family such as `skills` stands once. */
function otherWords(listings: Listing[]): string[] {
  const others = listings.filter(({ name, summary }) => summary && !DAILY.includes(name));
  return [...new Set(others.flatMap(({ name }) => name.split(" ", 1)))];
}

/** `proofloop --help`. It fits a screen of 24 rows and 80 columns, with the next prompt. */
export function overview(): string {
  const daily = DAILY.flatMap((wanted) => COMMANDS.filter(({ name }) => name === wanted));
  const others = Object.entries(GROUPS).flatMap(([heading, listings]) => {
    const words = otherWords(listings);
    return words.length > 0 ? [row(heading, words.join(", "), 12)] : [];
  });
  return [
    `${TITLE}\n${USAGE}`,
    `Every day\n${rows(daily, 12)}`,
    `More (\`proofloop help all\` describes them, and each has --help)\n${others.join("\n")}`,
    'Example: proofloop run --goal "Make the tests pass"\nTo watch a run that needs no agent: proofloop demo',
  ].join("\n\n");
}

/** `proofloop help all`. */
export const everyCommand = (): string =>
  [
    `${TITLE}\n${USAGE}`,
    ...Object.entries(GROUPS).map(([heading, listings]) => `${heading}\n${rows(listings)}`),
    "Each command has --help.",
  ].join("\n\n");

/** The commands that share their first word. */
export const familyPage = (word: string, family: Listing[]): string =>
  `Usage: proofloop ${word} <command> [flags]\n\n${rows(family)}\n\nExample: proofloop ${family[0]?.name} --help`;
