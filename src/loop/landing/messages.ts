// The messages that a commit is offered with, until the project's commit-msg hook takes one. Pure.

export interface Message {
  subject: string;
  body?: string;
  /** They end the message, and are never reworded. */
  trailers?: string;
  /** Its Conventional Commits type, unless the subject has one, and a scope for a hook that insists on one. */
  type: string;
  scope: string;
  /** It only keeps the books on the commit before it, so it may name the same ticket. */
  followsUp?: boolean;
}

const WIDTH = 72;
/** The strictest of the usual limits on a subject. */
const NARROW = 50;
const CONVENTIONAL = /^(build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test)(\([^()]{1,30}\))?(!?): *(?=\S)/i;
const TICKET = /^\[?(?:[A-Z][A-Z\d]+-|#)\d+\]?:? /;

export const textOf = ({ subject, body, trailers }: Message): string =>
  `${[subject, body, trailers].filter(Boolean).join("\n\n")}\n`;

/** Lines of at most `width` characters, broken between words where that is possible. */
const wrap = (line: string, width: number): string[] =>
  line
    .match(new RegExp(`.{1,${width}}(?=\\s|$)|\\S{${width}}`, "gu"))
    ?.map((part, at) => (at ? part.trim() : part)) ?? [""];

/** "Totals" becomes "totals", "ParseError" becomes "parseError", and "API" becomes "api". */
const uncapitalised = (text: string): string => text.replace(/^\p{Lu}+/u, (capitals) => capitals.toLowerCase());

/** The message as commitlint's conventional rules want it. A subject that has to be cut is repeated in the body. */
function conventional(message: Message, prefix: string, width: number): string {
  const words = message.subject.replace(CONVENTIONAL, "");
  const [start = "", ...rest] = wrap(uncapitalised(words), width - prefix.length - 2);
  const lines = [...(rest.length > 0 ? [words, ""] : []), ...(message.body?.split("\n") ?? [])];
  const body = lines.flatMap((line) => wrap(line, WIDTH)).join("\n");
  return textOf({ ...message, subject: `${prefix}: ${start.replace(/[\s.,;:]+$/, "")}`, body: body.trim() });
}

/**
 * What to try once a hook has refused `message`: "fix: …", then a short "fix(scope): …". A hook may allow only some types
 * and scopes, so the third form borrows them from the `recent` subjects.
 */
export function otherForms(message: Message, recent: string[]): string[] {
  const [, given = message.type, scope = "", breaking = ""] = CONVENTIONAL.exec(message.subject) ?? [];
  const type = given.toLowerCase();
  const otherScope = scope ? "" : `(${message.scope.slice(0, 20).toLowerCase()})`;
  const known = recent.map((subject) => CONVENTIONAL.exec(subject)).find(Boolean);
  const ticket = message.followsUp && TICKET.exec(recent[0] ?? "")?.[0];
  const forms = [
    conventional(message, type + scope + breaking, WIDTH),
    conventional(message, type + otherScope + breaking, NARROW),
    ...(known ? [conventional(message, `${known[1]}${known[2] ?? ""}${breaking}`, NARROW)] : []),
    ...(ticket ? [textOf({ ...message, subject: ticket + message.subject })] : []),
  ];
  return [...new Set(forms)].filter((form) => form !== textOf(message));
}

/** The Conventional Commits type of the work that makes `claim` true. */
export const typeOf = (claim: string): string =>
  /^(?:add|allow|create|implement|introduce|support)s?\b/i.test(claim) ? "feat" : "fix";
