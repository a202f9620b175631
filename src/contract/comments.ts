// YAML ends a value that has no quotes at " #", whether or not its author meant a comment.
import { type Document, isPair, isScalar, Scalar, visit } from "yaml";

/** A value, and the rest of its line that YAML left out. */
export interface Cut {
  node: Scalar;
  /** The value with that rest. */
  whole: string;
  /** It is a sentence for an agent to read, where a word too many does no harm. */
  isProse: boolean;
}

const PROSE_KEYS = new Set<unknown>(["claim", "failsIf"]);

/** Whether a shell would be inside quotes at the end of `command`. */
const endsInQuotes = (command: string): boolean => /["']/.test(command.replace(/\\.|"(?:\\.|[^"\\])*"|'[^']*'/g, ""));

/** A comment has a space after its `#`. In a sentence it also stands apart: after the full stop, or after two spaces. */
function isComment(value: string, rest: string, isProse: boolean): boolean {
  if (!/^\s+#+(?:\s|$)/.test(rest)) return false;
  return isProse ? /[.!?。]["')]?$/.test(value) || !/^ #/.test(rest) : !(endsInQuotes(value) && /["']/.test(rest));
}

/** The texts of `document` that end at a `#` which may belong to them. */
export function cutValues(document: Document, source: string): Cut[] {
  const cuts: Cut[] = [];
  visit(document, {
    Scalar(role, node, path) {
      const { type, value, range } = node;
      if (role === "key" || type !== Scalar.PLAIN || typeof value !== "string" || !range) return;
      const [rest] = source.slice(range[1]).match(/^[ \t]+#.*/) ?? [];
      const pair = path.at(-1);
      const isProse = isPair(pair) && isScalar(pair.key) && PROSE_KEYS.has(pair.key.value);
      if (rest && !isComment(value, rest, isProse)) cuts.push({ node, whole: (value + rest).trimEnd(), isProse });
    },
  });
  return cuts;
}

/** To follow a complaint about a line of YAML. */
export const commentHint = (line = ""): string =>
  /\S\s+#[^\s#]/.test(line)
    ? ' YAML reads " #" as the start of a comment, so put quotes around a value that has it.'
    : "";
