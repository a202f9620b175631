// Finds keys by their look, with secretlint's recommended rules. Its engine is asynchronous, so the rules are called directly.

import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { once } from "./once.ts";

interface Finding {
  range: [start: number, end: number];
  message?: { KEY?: string };
}

/** What the rules use of secretlint's interface. */
interface Rule {
  meta: { id: string; type: string };
  create(
    context: { report(finding: Finding): void; createTranslator(): (id: string, values: unknown) => unknown },
    options: object,
  ): { file(source: { content: string; filePath: string }): void };
}

/** These report a whole file or a whole address, most of which a reader needs. */
const TOO_WIDE = /-(?:gcp|basicauth|database-connection-string)$/;

/** Every key has such a stretch, and most texts have none. */
const LONG_WORD = /[\w+/=.-]{20}/;

const findings: Finding[] = [];

const scanners = once(() =>
  (rules as unknown as Rule[])
    .filter(({ meta }) => meta.type === "scanner" && !TOO_WIDE.test(meta.id))
    .map((rule) =>
      rule.create({ report: (finding) => findings.push(finding), createTranslator: () => (_id, values) => values }, {}),
    ),
);

/** The stretches of `text` that have the form of a service's key or of a private key. */
export function keysIn(text: string): string[] {
  if (!LONG_WORD.test(text)) return [];
  for (const scanner of scanners()) scanner.file({ content: text, filePath: "" });
  // The rule for AWS gives a range that starts at the variable's name.
  return findings
    .splice(0)
    .map(({ range: [start, end], message }) =>
      message?.KEY?.length === end - start ? message.KEY : text.slice(start, end),
    );
}
