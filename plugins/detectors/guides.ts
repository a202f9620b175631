import type { Detector, Mention } from "proofloop/sdk";
import { ABOUT_TESTS } from "./support/ci.ts";
import { markdownSnippets, plainSnippets, type Snippet } from "./support/snippets.ts";

const FOR_DEVELOPERS =
  /\b(test(s|ing)?|develop(ment|ing|ers?)?|contribut\w+|hacking|build(ing)?|checks?|lint(ing)?|scripts|commands)\b/i;
const WARNS = /\b(never|don't|do not|not|avoid|instead of|rather than)( \w+){0,2}[ :`]*$/i;
const PART_LIMIT = 30_000;

/** Where there are prompts, the other lines are output. */
function asShell(code: string): string {
  const lines = code.split("\n");
  const prompt = /^\s*(\(\S+\) )?[$%>❯] /;
  const prompted = lines.some((line) => prompt.test(line));
  return lines.map((line) => (!prompted ? line : prompt.test(line) ? line.replace(prompt, "") : "")).join("\n");
}

/** A long README is mostly its product's manual, and slow to parse, so only sections for developers are read. */
function snippetsOf(file: string, text: string, whole: boolean): Snippet[] {
  if (!/\.(md|markdown|mdx)$/i.test(file)) return plainSnippets(text.slice(0, 2 * PART_LIMIT));
  if (whole || text.length <= PART_LIMIT / 3) return markdownSnippets(text.slice(0, PART_LIMIT));
  const lines = text.split("\n");
  const isWanted = (line: string, at: number): boolean =>
    (line.startsWith("##") || /^(---|===)/.test(lines[at + 1] ?? "")) && FOR_DEVELOPERS.test(line);
  const starts = lines.flatMap((line, at) => (isWanted(line, at) ? at : [])).slice(-5);
  return starts.flatMap((start, at) =>
    markdownSnippets(
      lines
        .slice(start, Math.min(start + 80, starts[at + 1] ?? Infinity))
        .join("\n")
        .slice(0, PART_LIMIT / 5),
      start + 1,
    ),
  );
}

const guide = (name: string, files: string[], names: RegExp, confidence: number, whole: boolean): Detector => ({
  name,
  files,
  async detect(project) {
    const mentions: Mention[] = [];
    for (const file of project.matches.filter((path) => names.test(path)).slice(0, 8)) {
      for (const { code, line, headings, lead } of (await project.read(file, (text) =>
        snippetsOf(file, text, whole),
      )) ?? []) {
        const section = headings.slice(headings.length > 1 ? 1 : 0).join(" ");
        const aboutTests = ABOUT_TESTS.test(`${headings.at(-1)} ${lead}`);
        const wanted = whole || FOR_DEVELOPERS.test(section) || /\brun\w* (\w+ ){0,2}tests?\b/i.test(lead);
        // A lone word in a sentence is a tool's name more often than a command.
        const isName = !/[ /]/.test(code) && !/\b(run\w*|with|using|via)[ :]*$|^$|:\s*$/i.test(lead);
        if (wanted && !isName && !WARNS.test(lead))
          mentions.push({ script: asShell(code), source: { file, line }, aboutTests, confidence });
      }
    }
    return { checks: [], mentions };
  },
});

const TEXT = "(\\.(md|markdown|mdx|rst|txt|adoc))?$";

export const agentGuides: Detector = guide(
  "agent-guides",
  ["[AaCcGg]*.[mM][dD]", ".claude/CLAUDE.md", ".github/copilot-instructions.md"],
  /(^|\/)(agents?|claude|gemini|copilot-instructions)\.md$/i,
  0.55,
  true,
);

export const contributorGuides: Detector = guide(
  "contributor-guides",
  ["{,.github/,docs/,doc/}[CcDdHhTt][OoEeAa][NnVvCcSs]*", "{docs,doc}/*/{contributing,development,testing}.*"],
  new RegExp(`(^|/)(contribut(ing|e)|develop(ment|ing|ers?)?|hacking|testing)${TEXT}`, "i"),
  0.5,
  true,
);

export const readme: Detector = guide(
  "readme",
  ["{,.github/}[Rr][Ee][Aa][Dd][Mm][Ee]*"],
  new RegExp(`readme${TEXT}`, "i"),
  0.4,
  false,
);
