// What a check does with its runner's failures and output, besides passing them on.
import { join } from "node:path";
import { runnersOf } from "../../host/runners.ts";
import { isFile, readText } from "../../system/files.ts";
import { matches } from "../../system/patterns.ts";
import { callMatches } from "../runner-calls.ts";
import type { Start } from "./findings.ts";
import type { Scope } from "./scope.ts";
import { isKnown, type State } from "./state.ts";
import type { Purpose } from "./tools.ts";
import type { Walk } from "./walk.ts";

/** Task runners and their options that show a task's output only if it fails. Such a check may lose its summary once green. */
const QUIET = /(?:^|\s)chronic\s|--output-group-error-only/;

/** Whether a command cannot show what an earlier one printed. */
const isMute = (argv: readonly string[]): boolean =>
  /^(?::|true|echo|printf|rm|mkdir|touch)$/.test(argv[0] ?? "") && (argv[0] === "rm" || argv.every(isKnown));

export function noteTraits(argv: readonly string[], { kind, tool }: Purpose, state: State, scope: Scope): void {
  const { walk } = scope;
  if (kind === "tester" || kind === "unit") {
    walk.starts.set(tool, (walk.starts.get(tool) ?? 0) + 1);
    const held = scope.held || state.effects.out !== undefined;
    walk.output = held && walk.output !== "shown" ? "held" : "shown";
  } else if (walk.output && !isMute(argv)) walk.output = "shown";
}

function startsQuietly({ argv, folder, purpose: { tool } }: Start): boolean {
  const settings = runnersOf(tool).flatMap(({ quietSetting }) => quietSetting ?? []);
  const isSet = settings.some(({ files, pattern }) =>
    files.map((name) => join(folder, name)).some((file) => isFile(file) && matches(pattern, readText(file))),
  );
  return isSet || callMatches([tool, ...argv.slice(1)], "quiet");
}

/** Whether the run in which nothing fails keeps its runners' output to itself. */
export const isQuiet = (green: Walk, survey: Walk, commands: string[]): boolean =>
  green.output === "held" ||
  survey.programs.values().some(startsQuietly) ||
  commands.some((command) => QUIET.test(command));
