// What an agent's reply means. Only a JSON object that ends it has a meaning. Pure.
import * as v from "valibot";
import type { Finding, Question, Verdict } from "../ledger/events.ts";
import { clip, oneLine, plain } from "../system/text.ts";

/** The offset of the brace that opens the object which ends `text`, found by one scan from the end. */
function openingBrace(text: string): number {
  let [depth, inString] = [0, false];
  for (let index = text.length - 1; index >= 0; index--) {
    const character = text[index];
    if (character === '"') {
      let slashes = 0;
      while (text[index - slashes - 1] === "\\") slashes++;
      if (slashes % 2 === 0) inString = !inString;
    } else if (!inString && character === "}") depth++;
    else if (!inString && character === "{" && --depth === 0) return index;
  }
  return -1;
}

/** The object that ends `reply`, and its offset. */
function closing(reply: string): { object: unknown; start: number } | undefined {
  let text = reply.trimEnd();
  const fence = text.slice(-20).match(/(?:`{3,}|~{3,})$/)?.[0];
  if (fence) text = text.slice(0, -fence.length).trimEnd();
  const start = text.endsWith("}") ? openingBrace(text) : -1;
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson()), text.slice(start));
  return start >= 0 && parsed.success ? { object: parsed.output, start } : undefined;
}

export const closingObject = (reply: string): unknown => closing(reply)?.object;

/** What the end of a reply says in words. Where an object is known to end it, that may have lost its beginning. */
export function wordsOf(tail: string, endsInObject: boolean): string {
  const start = closing(tail)?.start ?? (endsInObject ? 0 : undefined);
  if (start === undefined) return tail;
  const words = tail.slice(0, start).trimEnd();
  const fence = words.slice(-20).match(/(?:`{3,}|~{3,})\w*$/)?.[0] ?? "";
  return words.slice(0, words.length - fence.length).trimEnd();
}

const Sentence = v.pipe(
  v.string(),
  v.trim(),
  v.nonEmpty(),
  v.transform((text) => clip(text, 2000)),
);
const Word = v.pipe(v.string(), v.trim(), v.toLowerCase());

const Blocked = v.object({ blocked: Sentence, options: v.fallback(v.array(Sentence), []) });

export function readQuestion(reply: string): Question | undefined {
  const { success, output } = v.safeParse(Blocked, closingObject(reply));
  return success ? { question: output.blocked, options: output.options.slice(0, 10), by: "maker" } : undefined;
}

/** Proofloop's own trailers, and the scissors line below which git may drop the real ones. */
const RESERVED_LINE = /^\s*Proofloop-[\w-]+\s*:|-{24} >8 -{24}/i;

/** The commit message that a maker's reply offers, as plain text. */
export function readCommitMessage(reply: string, redact: (text: string) => string): string | undefined {
  const { success, output } = v.safeParse(v.object({ commit: v.string() }), closingObject(reply));
  const lines = success ? redact(plain(output.commit)).slice(0, 4000).split("\n") : [];
  const [subject = "", ...body] = lines
    .filter((line) => !RESERVED_LINE.test(line))
    .join("\n")
    .trim()
    .split("\n");
  return [oneLine(subject), ...body].join("\n") || undefined;
}

const SEVERITIES = ["fatal", "major", "minor"] as const;

const Judgement = v.object({
  verdict: v.pipe(Word, v.picklist(["pass", "fail", "escalate"])),
  evidence: v.nullish(v.array(v.object({ action: Sentence, observed: Sentence })), []),
  findings: v.nullish(
    v.array(
      v.object({
        severity: v.pipe(Word, v.picklist(SEVERITIES)),
        summary: Sentence,
        criterion: v.fallback(v.optional(v.string()), undefined),
        outOfScope: v.fallback(v.optional(v.boolean()), undefined),
      }),
    ),
    [],
  ),
});

export type Judgement = Pick<Verdict, "verdict" | "evidence" | "findings">;

export const NO_OBJECT = "its reply does not end with a JSON object";

/** The checker's judgement, or the reason why its reply is void. */
export function readJudgement(reply: string): Judgement | string {
  const object = closingObject(reply);
  if (object === undefined) return NO_OBJECT;
  const parsed = v.safeParse(Judgement, object);
  if (!parsed.success) return `its verdict is malformed at "${v.getDotPath(parsed.issues[0])}"`;
  const { verdict, evidence, findings } = parsed.output;
  if (verdict === "pass" && evidence.length === 0) return "it passed the work without evidence";
  return { verdict, evidence: evidence.slice(0, 20), findings: findings.slice(0, 50) };
}

/** What a judgement means for `id`, one of the contract's criteria `known`. Findings outside its scope do not fail it. */
export function judgementFor(id: string, known: string[], { verdict, evidence, findings }: Judgement): Judgement {
  const elsewhere = ({ criterion, outOfScope }: Finding): boolean =>
    outOfScope === true || (criterion !== undefined && criterion !== id && known.includes(criterion));
  const marked = findings.map((finding) => (elsewhere(finding) ? { ...finding, outOfScope: true } : finding));
  const own = marked.filter(({ outOfScope }) => !outOfScope);
  const excused = verdict === "fail" && findings.length > 0 && own.length === 0 && evidence.length > 0;
  const contradicted = verdict === "pass" && own.some(({ severity }) => severity === "fatal");
  return { verdict: excused ? "pass" : contradicted ? "fail" : verdict, evidence, findings: marked };
}

export const gravestFirst = <Found extends Finding>(findings: Found[]): Found[] =>
  findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));

export const findingsText = (findings: Finding[]): string =>
  findings
    .filter(({ outOfScope }) => !outOfScope)
    .map(({ severity, summary }) => `${severity}: ${summary}`)
    .join("\n") || "The checker named no finding.";
