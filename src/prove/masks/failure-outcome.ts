// Supposes that one command fails, and sees whether the check can still exit 0.
import type { CommandSpec } from "../../system/command.ts";
import { runProgram } from "./programs.ts";
import type { Scope } from "./scope.ts";
import { interpret } from "./shell/interpret.ts";
import { type Failure, initialState, type State } from "./state.ts";
import { type Suspect, Walk } from "./walk.ts";

export function endsOf(command: CommandSpec, walk: Walk): State[] {
  const at = { source: { text: "", line: 1 }, pos: 0 };
  const scope: Scope = { node: interpret, program: runProgram, walk, at, scripts: [], depth: 0, round: "" };
  return runProgram(
    typeof command === "string" ? ["sh", "-c", command] : command,
    initialState(walk.shared.cwd),
    scope,
  );
}

export interface FailureOutcome {
  suspect: Suspect;
  /** Where the failure goes, on a path that exits 0. */
  lost?: Failure;
  /** That path is really taken. */
  sure: boolean;
  /** On some path the check does not exit 0. */
  noticed: boolean;
  /** Its tool starts more often than when nothing fails. */
  retried: boolean;
}

export function outcomeOfFailure(command: CommandSpec, suspect: Suspect, green: Walk): FailureOutcome {
  const walk = new Walk(green.shared, { failing: suspect, usual: green.ran });
  const ends = endsOf(command, walk).filter(({ effects }) => effects.failure);
  const passing = ends.filter(({ status }) => status === 0).map(({ effects }) => effects);
  const noticed = passing.length < ends.length || passing.some(({ doubt }) => doubt) || walk.partial;
  const certain = passing.find(({ doubt, guesses }) => !doubt && (guesses === 0 || !noticed));
  const retried = (walk.starts.get(suspect.tool) ?? 0) > (green.starts.get(suspect.tool) ?? 0);
  return { suspect, lost: (certain ?? passing[0])?.failure, sure: certain !== undefined, noticed, retried };
}
