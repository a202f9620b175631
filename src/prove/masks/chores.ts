// What everyday commands print and leave behind, where scripts depend on it to find their way.

import { basename, dirname, resolve } from "node:path";
import { findUp } from "../../system/files.ts";
import type { Scope } from "./scope.ts";
import { range } from "./shell/patterns.ts";
import { isKnown, type State, UNKNOWN, withEffects, withEntry } from "./state.ts";

const SILENT = /^(?::|true|false|rm|rmdir|mkdir|cp|mv|ln|touch|chmod|sleep|test|\[)$/;

export function outputOf([tool = "", ...args]: readonly string[], { cwd }: State, { stdin, round }: Scope): string {
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const [first = UNKNOWN, second] = operands;
  if (SILENT.test(tool)) return "";
  if (tool === "echo") return args[0] === "-n" ? args.slice(1).join(" ") : `${args.join(" ")}\n`;
  if (tool === "printf" && /^%[sd](?:\\n)?$/.test(first) && args.length === 2) return args[1] ?? "";
  if (tool === "cat" && args.length === 0) return stdin ?? UNKNOWN;
  if (
    stdin === "" &&
    /^(?:tee|tail|head|sort|uniq|wc|e?grep)$/.test(tool) &&
    operands.length <= (/wc|sort|uniq/.test(tool) ? 0 : 1)
  )
    return tool === "wc" || args.includes("-c") ? "0\n" : "";
  if (!isKnown(cwd + args.join(""))) return UNKNOWN + round;
  if (tool === "pwd") return `${cwd}\n`;
  if (tool === "dirname") return `${dirname(first)}\n`;
  if (tool === "basename") return `${basename(first, second)}\n`;
  if (tool === "realpath" || (tool === "readlink" && args.includes("-f"))) return `${resolve(cwd, first)}\n`;
  if (tool === "seq" && args.length <= 2) return range(second ? Number(first) : 1, Number(second ?? first)).join("\n");
  if (tool === "git" && args.includes("--show-toplevel")) return `${findUp(".git", cwd) ?? UNKNOWN}\n`;
  return UNKNOWN;
}

export function afterChore([tool = "", ...args]: readonly string[], state: State): State {
  if (/^(?:cp|mv|ln|tar|unzip|install)$/.test(tool)) return withEffects(state, { wrote: true });
  if (!/^(?:touch|tee|mkdir|rm|rmdir)$/.test(tool)) return state;
  const paths = args.filter((arg) => !arg.startsWith("-") && isKnown(arg + state.cwd));
  const files = paths.reduce(
    (all, path) => withEntry(all, resolve(state.cwd, path), !tool.startsWith("rm")),
    state.effects.files,
  );
  return withEffects(state, { files });
}
