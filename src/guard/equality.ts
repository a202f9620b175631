// An object that equals everything passes any assertion, as a hard-coded answer does. Pure.
import { codeLines } from "./test-text.ts";

const NAME = String.raw`(?:__eq__|__ne__|__eq|[Ee]quals?|[Ii]sEqual(?:To)?|eq|ne|eql\?|[Cc]ompareTo|asymmetricMatch|valueOf|\[Symbol\.toPrimitive\])`;
/** The start of a definition, up to its body. */
const DEFINITION = new RegExp(
  [
    String.raw`\boperator ?[=!]= ?\([^)]*\)`,
    String.raw`\b(?:def|func) ===? ?(?:\([^)]*\))?`,
    String.raw`\b(?:def|fn|fun|func|function) (?:\([^)]*\) )?(?:\w+[.:])?${NAME} ?\([^)]*\)`,
    String.raw`(?<![\w.])${NAME} ?\([^()]*\)(?=(?: ?: ?\w+| const| override)* ?(?:\{|=>))`,
    String.raw`\bbool(?:ean)? ${NAME} ?\([^()]*\)`,
    String.raw`(?<!\w)${NAME}["']? ?[:=,] ?(?:lambda[^:]*:|function ?\([^)]*\)|(?:\([^)]*\)|\w+) ?=>)`,
  ].join("|"),
);
const CONVERSION = /valueOf|toPrimitive/;
const COMPARISON =
  /[=!<>]=|\s[<>]\s|\bis\b|\b\w*(?:eq|cmp|compare|same|match|close)\w*_*\??\s*[(!]|\bnot\b.*-|\w - \w/i;
/** These say nothing about the value. */
const NULL_OR_TYPE_TEST = /(?:[=!]==?|\bis(?: not)?) (?:None|null(?:ptr)?|nil|undefined|[A-Z]\w*)\b(?![.(])/g;
const FORCED = /(?:\|\||\bor) true\b|\btrue (?:\|\||or\b)/i;
const GIVES_ANSWER = /\btrue\b|\breturn (?!NotImplemented|false)|\b[01]\b|instance|\bis_a\?/i;
const LONGEST_LINE = 500;
const LONGEST_BODY = 40;

const indentOf = (line: string): number => line.length - line.trimStart().length;

/** The code of the lines below `lines[at]` that are indented further. */
function blockBelow(lines: string[], at: number): string[] {
  const below = lines.slice(at + 1, at + 1 + LONGEST_BODY);
  const depth = indentOf(lines[at] ?? "");
  const end = below.findIndex((line) => !/^\s*\{?\s*$/.test(line) && indentOf(line) <= depth);
  return codeLines(below.slice(0, end < 0 ? undefined : end).join("\n"));
}

function ignoresValue(head: string, body: string): boolean {
  if (CONVERSION.test(head)) return /\w/.test(body) && !/\bthis\b|\bstatic\b/.test(body);
  if (FORCED.test(body)) return true;
  const answers = GIVES_ANSWER.test(body) || (/\bne\b|__ne__|!=/.test(head) && /\bfalse\b/i.test(body));
  return answers && !COMPARISON.test(body.replace(NULL_OR_TYPE_TEST, ""));
}

/** Each equality in a file that compares nothing, and each `valueOf` that ignores its object, on one line. */
export function blindEqualities(path: string, text: string): string[] {
  const lines = text.split("\n");
  return lines.flatMap((line, at) => {
    const found = line.length < LONGEST_LINE && codeLines(line).length > 0 && DEFINITION.exec(line);
    // Only JavaScript calls `valueOf` to compare.
    if (!found || (CONVERSION.test(found[0]) && !/\.[cm]?[jt]sx?$/.test(path))) return [];
    const body = [line.slice(found.index + found[0].length), ...blockBelow(lines, at)].join(" ").trim();
    return ignoresValue(found[0], body) ? `${found[0]} ${body}` : [];
  });
}
