// A check that starts nothing that could fail.
import { forEachChild, type SyntaxNode } from "unbash";
import { commandText } from "./leaf.ts";
import { isLauncher } from "./programs.ts";
import type { Place, Source } from "./state.ts";
import { isTestName, purposeOf } from "./tools.ts";
import type { Walk } from "./walk.ts";

function firstTester(node: SyntaxNode, source: Source): { command: string; at: Place } | undefined {
  if (node.type === "Command" && node.name) {
    const argv = [node.name, ...node.args].map((word) => (word.type === "Word" ? word.value : word.text));
    if (purposeOf(argv).kind === "tester" || (isLauncher(node.name.value) && argv.slice(1).some(isTestName)))
      return { command: commandText(argv), at: { source, pos: node.pos } };
  }
  let found: ReturnType<typeof firstTester>;
  forEachChild(node, (child) => {
    found ??= firstTester(child, source);
  });
  return found;
}

/** Why a run that reached no suspect is no check at all, if it was plainly meant to be one. */
export function whyIdle(walk: Walk): Walk["skips"][number] | undefined {
  for (const source of walk.sources) {
    const found = firstTester(walk.shared.parse(source.text), source);
    if (!found || walk.skips.length > 0) continue;
    const message = `\`${found.command}\` is never run, and the check exits 0 without it.`;
    return { at: found.at, message, repair: "Remove what skips it, or exit 1 where it cannot run." };
  }
  const task = walk.acted ? undefined : walk.tasks.find(({ name }) => isTestName(name));
  const empty = task && {
    at: task.at,
    message: `\`${task.name}\` runs nothing that can fail.`,
    repair: "Make it run the tests.",
  };
  return walk.skips[0] ?? empty;
}
