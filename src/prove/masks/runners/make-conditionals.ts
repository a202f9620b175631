import { isKnown } from "../state.ts";
import { type Expansion, expand, splitArguments } from "./make-expand.ts";

/** The conditionals that are open at a line of a Makefile. Undefined stands for one that cannot be decided. */
export class Conditionals {
  private readonly context: Expansion;
  /** For each open conditional: whether this branch is taken, and whether an earlier one was. */
  private readonly open: { taken: boolean | undefined; before: boolean | undefined }[] = [];

  constructor(context: Expansion) {
    this.context = context;
  }

  get depth(): number {
    return this.open.length;
  }

  any(outcome: boolean | undefined): boolean {
    return this.open.some(({ taken }) => taken === outcome);
  }

  private holds(keyword: string, rest: string): boolean | undefined {
    const quoted = /^(["'])([^"']*)\1\s+(["'])([^"']*)\3$/.exec(rest);
    const written = keyword.endsWith("def")
      ? [rest]
      : quoted
        ? [quoted[2], quoted[4]]
        : splitArguments(rest.slice(1, -1));
    const [left = "", right = ""] = written.map((part = "") => expand(part, this.context).trim());
    const value = keyword.endsWith("def") ? (this.context.lookUp(left)?.value ?? "") : left + right;
    if (!isKnown(value)) return undefined;
    return (keyword.endsWith("def") ? value !== "" : left === right) !== keyword.startsWith("ifn");
  }

  /** Takes in a line, and says whether it was `ifeq`, `else` or the like. */
  read(text: string): boolean {
    const [head, otherwise, keyword] = /^(else\b\s*)?(?:(ifn?(?:eq|def))\b\s*)?/.exec(text) ?? [];
    if (text === "endif") return this.open.pop() !== undefined;
    if (!head) return false;
    const last = otherwise ? this.open.pop() : undefined;
    const before = last ? last.before || last.taken || (last.before === undefined ? undefined : last.taken) : false;
    const holds = keyword ? this.holds(keyword, text.slice(head.length)) : true;
    this.open.push({
      before,
      taken: before || holds === false ? false : before === undefined ? undefined : holds,
    });
    return true;
  }
}
