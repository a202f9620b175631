// What the words of a heading or a label say about the work beneath it.

import { priorityOf } from "../support/status.ts";

const THINGS =
  "(?: (?:work|tasks?|items?|ideas?|steps?|goals?|features?|extras?|enhancements?|improvements?|considerations?" +
  "|extensions?|follow-?ups?|polish|plans?|phases?|releases?|versions?|only|required|needed))*";
const PERSON = "(?:an? |the )?(?:person|people|humans?|maintainers?|operator|owner)";
const whole = (pattern: string): RegExp => new RegExp(`^(?:(?:these|all|this)${THINGS} (?:are|is) )?(?:${pattern})$`);

/** Each must be a whole phrase, so that "Optional parameters" and "Deferred loading" stay work. */
const NOT_FOR_THE_LOOP = [
  whole(`(?:optional|nice[ -]to[ -]haves?|stretch|bonus|if time (?:permits|allows)|could have)${THINGS}`),
  whole(`(?:deferred|postponed|parked|on hold|skipped|cancell?ed|dropped)(?:${THINGS}| (?:to|until|for) .*)`),
  whole(`(?:(?:for|maybe) )?(?:later|future|someday|icebox|parking lot|not now|post[ -](?:mvp|launch))${THINGS}`),
  whole(
    `(?:out[ -]of[ -]scope|not in scope|non[ -]goals?|not (?:planned|doing))(?: for .*)?|won['’]?t (?:do|fix|have)`,
  ),
  whole(`post[ -]completion${THINGS}|by hand|(?:to be )?done (?:by hand|manually)`),
  whole(
    `(?:manual|human)(?:[ -]only| (?:qa|test(?:s|ing)|checks?|verification|review|actions?|intervention))?${THINGS}`,
  ),
  whole(`(?:\\w+ )?(?:for|by|needs?|requires?) ${PERSON}(?: to do| only)?|${PERSON} (?:does|do|must|will) .*`),
  whole("not for (?:the |an? )?(?:loop|agents?|ai)|do not (?:implement|do|automate)(?: .*)?"),
];

const plain = (text: string): string => text.replace(/[*_`]|\p{Extended_Pictographic}|\uFE0F/gu, "").trim();

/** "Phase 4: Polish (optional)" has the phrases "phase 4", "polish" and "optional". */
const phrasesOf = (text: string): string[] =>
  plain(text.slice(0, 300))
    .toLowerCase()
    .split(/[:;,.!()[\]/|—–>]| -+ /)
    .map((phrase) => phrase.trim());

/** Whether it marks what is beneath it as optional, deferred or for a person. */
export const setsAside = (text: string): boolean =>
  phrasesOf(text).some((phrase) => NOT_FOR_THE_LOOP.some((pattern) => pattern.test(phrase)));

/** The same for a sentence or a box, where only a tag at one of its ends counts. Kiro puts a star after an optional box. */
export function isTaggedAside(text: string): boolean {
  if (/^\\?\* |^~~.*~~$/.test(text)) return true;
  const tags = plain(text.slice(0, 500)).match(/^[([][^)\]]*|^[^:]{1,30}(?=:)|[([][^([]*(?=[)\]]\.?$)/g) ?? [];
  return tags.some((tag) => setsAside(tag.replace(/[,/].*/, "")));
}

/** Whether it introduces the conditions of a story. */
export const namesConditions = (text: string): boolean =>
  /^(?:(?:acceptance|success|exit|completion) (?:criteria|conditions|tests)|acceptance|ac|done when|definition of done)$/.test(
    phrasesOf(text).find((phrase) => /\p{L}/u.test(phrase)) ?? "",
  );

export interface Numbered {
  /** A phase holds tasks, and a task or a story is one piece of work. Only stories may be done in any order. */
  kind: "phase" | "step" | "task" | "story";
  /** Such as "task 3" or "us-001". */
  name: string;
}

const NUMBER = " ?#?(?:\\d[\\w.]*|[A-Z]\\d*|[IVX]+)";
const NUMBERED: [Numbered["kind"], RegExp][] = [
  ["phase", new RegExp(`^(?:phase|stage|milestone|sprint)(?= )${NUMBER}\\b`, "i")],
  ["step", /^step \d[\w.]*\b/i],
  ["task", /^(?:task|iteration) #?[A-Z]?\d[\w.]*\b/i],
  ["story", /^(?:user )?story #?[A-Z]*-?\d[\w.]*\b/i],
  ["story", /^(?!UTF|ISO|SHA|RFC|ADR)(?:[A-Z]{1,8}-|US)\d[\d.]*\b(?=\]? ?[:.—–-] |\] )/],
];

/** A bare number makes a task only beneath a heading such as "Tasks", since any document may number its chapters. */
export function numberOf(heading: string, above = ""): Numbered | undefined {
  const bare =
    /^(?:implementation )?(?:tasks|steps)$/i.test(plain(above)) && plain(heading).match(/^\d+(?=[.):] )/)?.[0];
  if (bare) return { kind: "task", name: `task ${bare}` };
  const text = plain(heading).replace(/^(?:\d[\d.]* |~~|\[)/, "");
  const [kind, pattern] = NUMBERED.find(([, one]) => one.test(text)) ?? [];
  return kind && pattern && { kind, name: text.match(pattern)?.[0].toLowerCase() ?? "" };
}

const NEEDS = "(?:depends on|dependencies:|blocked by)(.{0,200})";
const [NEEDS_IN_TITLE, NEEDS_IN_TEXT] = [new RegExp(NEEDS, "gi"), new RegExp(`(?:^[ \\t-]*|\\()${NEEDS}`, "gim")];

/** The name that a box gives itself, such as "t012". */
export const nameOf = (title: string): string | undefined =>
  plain(title)
    .match(/^\[?([A-Z]{1,8}-?\d{2,})\b/)?.[1]
    ?.toLowerCase();

/** The names after "depends on" or "blocked by": in an item's title, or where those words open a line or a bracket. */
export const namesNeeded = (title: string, text: string): string[] =>
  [...plain(title).matchAll(NEEDS_IN_TITLE), ...plain(text).matchAll(NEEDS_IN_TEXT)].flatMap(
    ([, rest = ""]) =>
      rest
        .toLowerCase()
        .replace(/(?:[);]|\. |\bblocks\b).*/, "")
        .match(/\b(?:(?:task|story|phase|step) |[a-z]{1,8}-?)\d+(?:\.\d+)*/g) ?? [],
  );

export const saysDone = (heading: string): boolean =>
  /[\u2705\u2713\u2714\u2611]|^(?:Done|Completed)\b|^~~.*~~$|[([—–-] ?(?:[Dd]one|[Cc]ompleted?)[)\]]?$|\b(?:DONE|COMPLETED?)[)\]]?$/u.test(
    heading,
  );

/** From "High priority", "P1" or "Priority: 2". */
export function priorityIn(text: string): number | undefined {
  const [, ...found] = plain(text).match(/^(\w+) priority\b|\bpriority:? (\w+)|^(P\d)\b/im) ?? [];
  return priorityOf(found.find(Boolean));
}
