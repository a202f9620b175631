// Reading, wording and choosing lessons. Pure.
import * as v from "valibot";
import { closingObject } from "../../agents/reply.ts";
import type { Lesson } from "../../ledger/events.ts";
import { oneLine } from "../../system/text.ts";

const Words = v.pipe(
  v.string(),
  v.transform((text) => oneLine(text, 400)),
  v.nonEmpty(),
);
const Maybe = v.fallback(v.optional(Words), undefined);

export const LessonSchema = v.object({
  kind: v.optional(v.pipe(v.string(), v.toLowerCase(), v.picklist(["win", "failure", "decision"])), "win"),
  problem: Words,
  worked: Maybe,
  cause: Maybe,
  cost: Maybe,
  deadEnds: v.fallback(
    v.pipe(
      v.array(Words),
      v.transform((items) => items.slice(0, 5)),
    ),
    [],
  ),
  check: Maybe,
});

/** The lessons that a maker's reply offers. One may be a plain sentence. */
export function readLessons(reply: string): Lesson[] {
  const parsed = v.safeParse(v.object({ learned: v.array(v.unknown()) }), closingObject(reply));
  return (parsed.success ? parsed.output.learned.slice(0, 5) : []).flatMap((item) => {
    const lesson = v.safeParse(LessonSchema, typeof item === "string" ? { problem: item } : item);
    return lesson.success ? [lesson.output] : [];
  });
}

/** All of a lesson but its problem, a sentence each. */
export const detailsOf = ({ cause, worked, cost, deadEnds, check }: Lesson): string[] =>
  [
    cause && `Cause: ${cause}`,
    worked && `What worked: ${worked}`,
    cost && `Cost: ${cost}`,
    ...deadEnds.map((deadEnd) => `Dead end: ${deadEnd}`),
    check ? `Prevented by: ${check}` : "A suggestion only: no check enforces it",
  ].flatMap((line) => (line ? [/[.!?]$/.test(line) ? line : `${line}.`] : []));

export const lessonLine = (lesson: Lesson): string =>
  [lesson.problem.replace(/[^.!?]$/, "$&."), ...detailsOf(lesson)].join(" ");

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu));

/** Whether two lessons say much the same. */
export function alike(a: Lesson, b: Lesson): boolean {
  const [ours, theirs] = [wordsOf(`${a.problem} ${a.worked ?? ""}`), wordsOf(`${b.problem} ${b.worked ?? ""}`)];
  return a.kind === b.kind && ours.intersection(theirs).size >= 0.7 * Math.max(1, ours.union(theirs).size);
}

/** Those of `lines` that share most words with `subject`, newest first among equals, within `room` characters. */
export function mostRelevant(lines: string[], subject: string, room: number): string[] {
  const wanted = wordsOf(subject);
  const scored = [...new Set(lines)]
    .reverse()
    .map((line) => ({ line, score: wordsOf(line).intersection(wanted).size }));
  let left = room;
  return scored
    .sort((a, b) => b.score - a.score)
    .map(({ line }) => oneLine(line, 1000))
    .filter((line) => {
      left -= line.length + 3;
      return left >= 0;
    });
}
