import { posix } from "node:path";
import { type Command, forEachChild, parse, type SyntaxNode, type Word, type WordPart } from "unbash";
import { refuseDeepNesting } from "./nesting.ts";

/** One simple command of a script. */
export interface Call {
  words: string[];
  /** As written, with its variable assignments and without its redirections. */
  text: string;
  /** Whether it means the same when typed alone: it has no variable, substitution or input. */
  literal: boolean;
  /** Lines after the script's first. */
  offset: number;
  /** Where earlier `cd` commands led. Empty for the root. */
  folder: string;
  /** Inside a branch or a function, so it may never run. */
  conditional: boolean;
}

const SIZE_LIMIT = 200_000;
const BRANCHES = new Set(["If", "Case", "Function"]);

const isLiteral = (part: WordPart): boolean =>
  part.type === "DoubleQuoted"
    ? part.parts.every(isLiteral)
    : ["Literal", "SingleQuoted", "Glob", "BraceExpansion"].includes(part.type);

function read(command: Command): Pick<Call, "words" | "text" | "literal"> {
  const settings = command.prefix.filter((item) => item.type === "Assignment");
  const items = [...(command.name ? [command.name] : []), ...command.args];
  const values = [...settings, ...items].map((item) => (item.type === "Word" ? item : item.value));
  return {
    words: items.map((item) => (item.type === "Word" ? item.value : item.text)),
    text: [...settings, ...items].map(({ text }) => text).join(" "),
    literal:
      values.every((value): value is Word => value.type === "Word" && (value.parts ?? []).every(isLiteral)) &&
      !command.redirects.some(({ operator }) => operator.startsWith("<")),
  };
}

/** The simple commands of a script in order, but for those sent to the background. A huge script has none. */
export function callsIn(script: string, start = ""): Call[] {
  if (script.length > SIZE_LIMIT) return [];
  refuseDeepNesting(script);
  const calls: Call[] = [];
  const at = { folder: start, offset: 0, position: 0 };

  function visit(node: SyntaxNode, conditional: boolean): void {
    if (node.type === "Word" || (node.type === "Statement" && node.background)) return;
    if (node.type !== "Command") {
      const { folder } = at;
      forEachChild(node, (child) => void visit(child, conditional || BRANCHES.has(node.type)));
      if (node.type === "Subshell") at.folder = folder;
      return;
    }
    const call = read(node);
    const [program, target = "."] = call.words;
    for (; at.position < node.pos; at.position++) if (script[at.position] === "\n") at.offset++;
    if (program === "popd" || (program === "cd" && target === "-")) at.folder = start;
    else if (program === "cd" || program === "pushd")
      at.folder = posix.join(at.folder, target, ".").replace(/^\.$/, "");
    else if (program) calls.push({ ...call, offset: at.offset, folder: at.folder, conditional });
  }

  visit(parse(script), false);
  return calls;
}
