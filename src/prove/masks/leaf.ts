// A program that is not followed further: what it is supposed to do in this walk.

import { resolve } from "node:path";
import { which } from "../../system/processes/which.ts";
import { oneLine } from "../../system/text.ts";
import { afterChore, outputOf } from "./chores.ts";
import { noteTraits } from "./output-traits.ts";
import { cannotSee, type Scope, sight, variable } from "./scope.ts";
import { test } from "./shell/conditions.ts";
import { decide, isKnown, lose, printed, type State, shown, UNKNOWN, withEffects, withStatus } from "./state.ts";
import { decisive, forgivingOption, type Purpose, purposeOf } from "./tools.ts";
import type { Suspect } from "./walk.ts";

const BUILT_IN = /^(?::|true|false|echo|printf|pwd|test|\[|kill)$/;

/** The file that a shell in this state would start. */
export function locate(program: string, state: State, scope: Scope): string | undefined {
  const { shared } = scope.walk;
  const PATH = variable("PATH", state, scope)?.[0];
  if (!isKnown(program)) return undefined;
  const cwd = isKnown(state.cwd) ? state.cwd : shared.cwd;
  return shared.once(`which ${program}\n${cwd}\n${PATH}`, () => which(program, cwd, { ...shared.env, PATH }));
}

export const commandText = (argv: readonly string[]): string => oneLine(shown(argv.join(" ")), 100);

export function failed(state: State, { command, at }: Pick<Suspect, "command" | "at">): State {
  return withStatus(withEffects(state, { failure: state.effects.failure ?? { command, at } }), 1);
}

/** Whether this runs only because of the supposed failure. */
function isReaction(argv: readonly string[], state: State, { walk, at }: Scope): boolean {
  const key = `${at.pos} ${argv.join(" ")}`;
  walk.ran.add(key);
  return state.effects.failure !== undefined && !walk.usual.has(key);
}

/** A look at output or files. Unless the failing status got there, either answer is a real one and no guess. */
const eitherWay = (state: State): State[] =>
  state.effects.failure && !state.effects.leaked
    ? [withStatus(state, 0), withStatus(state, 1)]
    : decide(state, undefined);

function condition([name, ...args]: readonly string[], state: State, scope: Scope): State[] {
  const { walk, at } = scope;
  const operands = name === "[" ? args.slice(0, -1) : args;
  const suspect = { key: `${at.pos} ${args.join(" ")}`, command: commandText([name ?? "", ...args]), at };
  if (!scope.condition && /^-[efds]$/.test(operands[0] ?? "")) walk.suspect({ ...suspect, kind: "assertion" });
  if (walk.failing?.key === suspect.key) return [failed(state, suspect)];
  const answer = walk.survey ? undefined : test(operands, state, scope);
  return answer === undefined && operands.includes("-s") ? eitherWay(state) : decide(state, answer);
}

function unsupposed({ kind, tool }: Purpose, reaction: boolean, state: State, scope: Scope): State[] {
  const { leaked } = state.effects;
  if (kind === "tester" || kind === "chore") return decide(state, true);
  if (kind === "program" || kind === "unit") {
    if (reaction || leaked) return decide(withEffects(state, { doubt: true }), true);
    if (!scope.tested || kind === "unit") return decide(state, true);
  }
  if (kind === "query" && !scope.tested && !(leaked && /^(?:expr|jq|ls|stat)$/.test(tool))) return decide(state, true);
  return eitherWay(state);
}

export function leaf(argv: readonly string[], start: State, scope: Scope, purpose = purposeOf(argv)): State[] {
  const [[program = "", ...args], { walk, at }, { kind, tool }] = [argv, scope, purpose];
  if (program === "test" || program === "[") return condition(argv, start, scope);
  walk.acted ||= !/^(?::|true|echo|printf)$/.test(tool);
  if (tool === "false") return decide(start, false);
  if (!isKnown(program)) cannotSee(scope, `which program \`${commandText(argv)}\` starts`);
  else if (walk.survey && !BUILT_IN.test(program)) {
    const path = program.includes("/")
      ? isKnown(start.cwd) && resolve(start.cwd, program)
      : locate(program, start, scope);
    if (path) sight(scope, "programs", path);
  }

  noteTraits(argv, purpose, start, scope);
  const reaction = isReaction(argv, start, scope);
  const suspect = { key: [start.cwd, tool, ...decisive(args)].join("\n"), command: commandText(argv), at, tool };
  const exposure = start.effects.out !== undefined ? 2 : scope.tested || !start.options.has("errexit") ? 1 : 0;
  if (kind === "tester") for (const script of [...scope.scripts, at.source.script ?? ""]) walk.drivers.add(script);
  if (kind !== "chore" && kind !== "query" && !(kind === "assertion" && scope.condition))
    walk.suspect({ ...suspect, exposure, kind: kind === "unit" && scope.condition ? "program" : kind });

  const state = kind === "chore" ? afterChore([tool, ...args], start) : withEffects(start, { wrote: true });
  // A second try with the same tool meets the same fault.
  if (walk.failing?.key === suspect.key || (reaction && walk.failing?.tool === tool)) {
    const option = forgivingOption(tool, args);
    const red = printed(failed(state, suspect), kind === "tester" ? "" : UNKNOWN);
    return [option ? withStatus(lose(red, "flag", option), 0) : red];
  }
  const leaks =
    reaction &&
    (scope.writing || state.effects.out !== undefined || !/^(?::|true|echo|printf|cat|tail|head)$/.test(tool));
  const after = printed(leaks ? withEffects(state, { leaked: true }) : state, outputOf([tool, ...args], state, scope));
  return unsupposed(purpose, reaction, after, scope);
}
