// Supposes that one command fails, and sees whether the check can still exit 0.
import type { CommandSpec } from "../../system/command.ts";
import { runProgram } from "./programs.ts";
import type { Scope } from "./scope.ts";
import { interpret } from "./shell/interpret.ts";
import { type Failure, initialState, type State } from "./state.ts";
import { type Suspect, Trial } from "./trial.ts";

export function walk(command: CommandSpec, trial: Trial): State[] {
  const at = { source: { text: "", line: 1 }, pos: 0 };
  const scope: Scope = { node: interpret, program: runProgram, trial, at, scripts: [], depth: 0, round: "" };
  return runProgram(
    typeof command === "string" ? ["sh", "-c", command] : command,
    initialState(trial.shared.cwd),
    scope,
  );
}

export interface Fate {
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

export function fateOf(command: CommandSpec, suspect: Suspect, green: Trial): Fate {
  const trial = new Trial(green.shared, { failing: suspect, usual: green.ran });
  const ends = walk(command, trial).filter(({ world }) => world.failure);
  const passing = ends.filter(({ status }) => status === 0).map(({ world }) => world);
  const noticed = passing.length < ends.length || passing.some(({ doubt }) => doubt) || trial.partial;
  const certain = passing.find(({ doubt, guesses }) => !doubt && (guesses === 0 || !noticed));
  const retried = (trial.starts.get(suspect.tool) ?? 0) > (green.starts.get(suspect.tool) ?? 0);
  return { suspect, lost: (certain ?? passing[0])?.failure, sure: certain !== undefined, noticed, retried };
}
