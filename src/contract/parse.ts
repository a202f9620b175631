import { basename } from "node:path";
import * as v from "valibot";
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { messageOf, Refusal } from "../system/errors.ts";
import { fencesOf, pasteHint } from "../system/front-matter.ts";
import { digest } from "../system/hash.ts";
import { grouped, oneLine } from "../system/text.ts";
import { type Cut, commentHint, cutValues } from "./comments.ts";
import { CONTRACT_FILE, DEFAULT_NAME } from "./find.ts";
import { GOAL_ID, GOAL_LIMIT, goalCriterion } from "./goal-criterion.ts";
import { goalFromBody } from "./goal-text.ts";
import { criteriaProblems, type KeyPath, type Problem, schemaProblems } from "./problems.ts";
import { type Contract, SettingsSchema } from "./schema.ts";

/** The offset of the deepest part of `path` that the document has. */
function offsetOf(document: Document, path: KeyPath): number {
  let node: unknown = document.contents;
  let offset = isNode(node) ? (node.range?.[0] ?? 0) : 0;
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const marker = pair?.key ?? node;
    if (isNode(marker)) offset = marker.range?.[0] ?? offset;
  }
  return offset;
}

/** Where the settings would be wrong with the whole line, as for an id or a duration, the rest can only be a comment. */
function isValidWhole(document: Document, { node, whole }: Cut): boolean {
  const { value } = node;
  node.value = whole;
  const valid = v.is(SettingsSchema, document.toJS());
  node.value = value;
  return valid;
}

function nameFromFile(file: string): string {
  if (basename(file) === CONTRACT_FILE) return DEFAULT_NAME;
  const words = basename(file)
    .replace(/\.md$/i, "")
    .match(/[\p{L}\p{N}]+/gu);
  return words?.join("-").toLowerCase() ?? DEFAULT_NAME;
}

/** Reads a contract from its text. Each problem is refused as `shownAs:line: message`. */
export function parseContract(text: string, file: string, shownAs = file): Contract {
  const lines = text.split("\n");
  const at = (line: number, message: string): string => `${shownAs}:${line}: ${message}${pasteHint(lines[line - 1])}`;
  if (text.includes("\0")) throw new Refusal(at(1, "This is not UTF-8 text; it may be UTF-16."), "Save it as UTF-8.");

  const { open, opens, close } = fencesOf(lines);
  if (!opens) {
    const next = 'Start it with a line of "---", then the YAML settings, another "---", and the goal.';
    throw new Refusal(at(Math.max(open, 0) + 1, "The contract has no front matter."), next);
  }

  if (close < 0)
    throw new Refusal(at(open + 1, "The front matter never ends."), 'Put a line of "---" before the goal.');

  const coloured = lines.slice(0, close).findIndex((line) => line.includes("\x1b"));
  if (coloured >= 0) throw new Refusal(at(coloured + 1, "This line has a terminal's colour codes."), "Remove them.");

  const lineCounter = new LineCounter();
  const source = lines.slice(open + 1, close).join("\n");
  const document = parseDocument(source, { lineCounter, prettyErrors: false });
  const lineAt = (offset: number): number => open + 1 + Math.max(lineCounter.linePos(offset).line, 1);
  const refusal = (problems: Problem[]): Refusal =>
    new Refusal(
      problems
        .slice(0, 10)
        .map(({ path, message }) => {
          const line = lineAt(offsetOf(document, path));
          return at(line, message + commentHint(lines[line - 1]));
        })
        .join("\n"),
    );

  const QUOTE =
    'Put quotes around a value that holds ": " or " #" or starts with one of * & ! [ { @, and indent with spaces.';
  const [syntax] = [...document.errors, ...document.warnings];
  if (syntax) throw new Refusal(at(lineAt(syntax.pos[0]), `Invalid YAML: ${syntax.message}.`), QUOTE);
  const cuts = cutValues(document, source);
  for (const { node, whole, isProse } of cuts) if (isProse) node.value = whole;
  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (error) {
    const alias = messageOf(error).match(/Unresolved alias.*: (.*)/)?.[1];
    const line = lines.findIndex((candidate) => candidate.includes(`*${alias}`));
    throw new Refusal(at(Math.max(line, open) + 1, `Invalid YAML: ${messageOf(error)}.`), QUOTE);
  }

  const parsed = v.safeParse(SettingsSchema, data);
  if (!parsed.success) throw refusal(schemaProblems(parsed.issues));
  const doubtful = cuts.find((cut) => !cut.isProse && isValidWhole(document, cut));
  if (doubtful)
    throw new Refusal(
      at(
        lineAt(doubtful.node.range?.[1] ?? 0),
        `YAML reads " #" as the start of a comment, which cuts \`${oneLine(doubtful.whole)}\` short.`,
      ),
      'Put quotes around the whole value. If the rest is a comment, put a space after the "#".',
    );
  const settings = parsed.output;
  const problems = criteriaProblems(settings.criteria);
  if (problems.length > 0) throw refusal(problems);

  const goal = goalFromBody(lines.slice(close + 1).join("\n"));
  if (!goal)
    throw new Refusal(
      at(close + 1, "The goal is missing."),
      "Below this line, say what will be true when the work is done.",
    );

  const name = settings.name ?? nameFromFile(file);
  const contract = {
    ...settings,
    name,
    goal,
    checker: settings.checker ?? settings.maker,
    file,
    hash: digest([data, goal]),
  };
  if (settings.criteria.length > 0 || settings.intake?.plan || settings.intake?.command) return contract;
  if (settings.intake)
    throw refusal([{ path: ["intake"], message: '"intake" names no list of work. Give it a plan or a command.' }]);
  if (goal.length > GOAL_LIMIT)
    throw new Refusal(
      at(
        close + 2,
        `The goal has ${grouped(goal.length)} characters, and a planner takes at most ${grouped(GOAL_LIMIT)}.`,
      ),
      "Split it, and run each part as a goal of its own.",
    );
  return { ...contract, criteria: [goalCriterion(goal)], toPlan: [GOAL_ID] };
}
