// Turns patterns into one automaton over the bytes of a line. It accepts each line that a pattern matches, and a few
// more: it ignores lookarounds and word boundaries, counts repeats only up to a few, and tells no two non-ASCII
// characters apart. Pure.

import { type AST, parseRegExpLiteral } from "@eslint-community/regexpp";

export type Step =
  /** Takes one byte for which `takes` has a 1. */
  | { kind: "byte"; takes: Uint8Array; next: Step }
  | { kind: "fork"; ways: Step[] }
  /** `^`. */
  | { kind: "start"; next: Step }
  /** `$`, the end of a prefix, and the end of a pattern. */
  | { kind: "end" | "prefixed" | "match" };

const COUNTED_REPEATS = 4;
const NON_ASCII: Uint8Array = new Uint8Array(256).fill(1, 128);

const fork = (...ways: Step[]): Step & { kind: "fork" } => ({ kind: "fork", ways });

function anyNumberOf(body: (next: Step) => Step, next: Step): Step {
  const loop = fork(next);
  loop.ways.push(body(loop));
  return loop;
}

type Atom = AST.Character | AST.CharacterClass | AST.CharacterSet | AST.ExpressionCharacterClass;

function isAscii(node: AST.Node): boolean {
  if (node.type === "Character") return node.value < 128;
  if (node.type === "CharacterClassRange") return isAscii(node.max);
  if (node.type === "CharacterClass") return !node.negate && node.elements.every(isAscii);
  return node.type === "CharacterSet" && (node.kind === "digit" || node.kind === "word") && !node.negate;
}

function atomStep(atom: Atom, flags: string, next: Step): Step {
  const source =
    atom.type === "Character" ? `\\u${Math.min(atom.value, 0xffff).toString(16).padStart(4, "0")}` : atom.raw;
  const regex = new RegExp(source, flags);
  const takes = new Uint8Array(256).map((_, byte) => Number(byte < 128 && regex.test(String.fromCharCode(byte))));
  const ascii: Step = { kind: "byte", takes, next };
  if (isAscii(atom)) return ascii;
  const other = (after: Step): Step => ({ kind: "byte", takes: NON_ASCII, next: after });
  return fork(ascii, other(anyNumberOf(other, next)));
}

const [BLANK, ANY] = [new Uint8Array(256).fill(1, 9, 14).fill(1, 32, 33).fill(1, 128), new Uint8Array(256).fill(1)];
const skipping = (takes: Uint8Array, next: Step): Step =>
  anyNumberOf((loop) => ({ kind: "byte", takes, next: loop }), next);

/** Readers trim the end of a line. */
const END: Step = skipping(BLANK, { kind: "end" });

function stepOf(node: AST.Element | AST.Pattern, flags: string, next: Step): Step {
  switch (node.type) {
    case "Pattern":
    case "Group":
    case "CapturingGroup": {
      const own = node.type === "Group" && node.modifiers ? [...new Set(`${flags}is`)].join("") : flags;
      return fork(
        ...node.alternatives.map(({ elements }) => elements.reduceRight((rest, one) => stepOf(one, own, rest), next)),
      );
    }
    case "Quantifier": {
      const once = (rest: Step): Step => stepOf(node.element, flags, rest);
      const needed = Math.min(node.min, COUNTED_REPEATS);
      let step = node.max > COUNTED_REPEATS ? anyNumberOf(once, next) : next;
      for (let count = needed; count < node.max && node.max <= COUNTED_REPEATS; count++) step = fork(next, once(step));
      for (let count = 0; count < needed; count++) step = once(step);
      return step;
    }
    case "Assertion":
      return node.kind === "start" ? { kind: "start", next } : node.kind === "end" ? END : next;
    case "Backreference":
      return skipping(ANY, next);
    default:
      return atomStep(node, flags, next);
  }
}

const compile = (pattern: RegExp, last: Step): Step =>
  stepOf(parseRegExpLiteral(pattern).pattern, pattern.flags.replace(/[gy]/g, ""), last);

/** `prefix` matches what may stand before the place where a pattern's `^` matches. */
export function automatonOf(patterns: RegExp[], prefix?: RegExp): Step {
  const [match, prefixed]: [Step, Step] = [{ kind: "match" }, { kind: "prefixed" }];
  return fork(...patterns.map((pattern) => compile(pattern, match)), ...(prefix ? [compile(prefix, prefixed)] : []));
}
