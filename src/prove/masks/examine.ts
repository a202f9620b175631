// Supposes that each checking command in turn fails, and sees whether the check can still exit 0.
import { relative } from "node:path";
import { type CommandSpec, formatCommand } from "../../system/command.ts";
import { withSlashes } from "../../system/files.ts";
import type { Env } from "../../system/runtime.ts";
import { plain } from "../../system/text.ts";
import type { Analysis, Mask, Resolution } from "./findings.ts";
import { whyIdle } from "./idle.ts";
import { runProgram } from "./programs.ts";
import { explain } from "./repairs.ts";
import type { Scope } from "./scope.ts";
import { interpret } from "./shell/interpret.ts";
import { type Failure, initialState, lineOf, type Place, type State } from "./state.ts";
import { Examination, type Sighting, type Suspect, TooLarge, Trial } from "./trial.ts";

const MOST_FINDINGS = 20;

function walk(command: CommandSpec, trial: Trial): State[] {
  const at = { source: { text: "", line: 1 }, pos: 0 };
  const scope: Scope = { node: interpret, program: runProgram, trial, at, scripts: [], depth: 0, round: "" };
  return runProgram(
    typeof command === "string" ? ["sh", "-c", command] : command,
    initialState(trial.shared.cwd),
    scope,
  );
}

interface Fate {
  suspect: Suspect;
  /** Where the failure goes, on a path that exits 0. */
  lost?: Failure;
  /** That path is really taken. */
  sure: boolean;
  /** On some path the check does not exit 0. */
  noticed: boolean;
}

function fateOf(command: CommandSpec, suspect: Suspect, green: Trial): Fate {
  const trial = new Trial(green.shared, { failing: suspect, usual: green.ran });
  const ends = walk(command, trial).filter(({ world }) => world.failure);
  const passing = ends.filter(({ status }) => status === 0).map(({ world }) => world);
  const noticed = passing.length < ends.length || passing.some(({ doubt }) => doubt) || trial.partial;
  const certain = passing.find(({ doubt, guesses }) => !doubt && (guesses === 0 || !noticed));
  return { suspect, lost: (certain ?? passing[0])?.failure, sure: certain !== undefined, noticed };
}

function resolutionOf(command: CommandSpec, { sightings, drivers, shared }: Trial): Resolution {
  const texts = (wanted: Sighting["kind"]): string[] =>
    sightings.filter(({ kind, script }) => kind === wanted && (!script || drivers.has(script))).map(({ text }) => text);
  return {
    commands: [...new Set([formatCommand(command), ...texts("commands")])],
    programs: [...new Set(texts("programs"))],
    files: [...new Set(texts("files").map((file) => withSlashes(relative(shared.cwd, file))))],
  };
}

class Findings {
  readonly masks = new Map<string, Mask>();
  readonly unseen = new Set<string>();
  private readonly cwd: string;

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  private where(at: Place): Pick<Mask, "file" | "line"> {
    return at.source.file ? { file: withSlashes(relative(this.cwd, at.source.file)), line: lineOf(at) } : {};
  }

  mask(at: Place, { message, repair }: Pick<Mask, "message" | "repair">): void {
    const mask = { ...this.where(at), message: plain(message), repair: plain(repair) };
    this.masks.set(JSON.stringify(mask), mask);
  }

  note(at: Place, what: string): void {
    if (this.unseen.size >= MOST_FINDINGS) return;
    const { file, line } = this.where(at);
    this.unseen.add(plain(file ? `${what} (${file}:${line})` : what));
  }
}

function judge(command: CommandSpec, survey: Trial, findings: Findings): void {
  const surveyed = walk(command, survey);
  const green = new Trial(survey.shared);
  const usual = walk(command, green);
  for (const { at, what } of green.unseen) findings.note(at, what);
  const suspects = [...new Map([...survey.suspects, ...green.suspects]).values()];
  const known = suspects.filter(({ kind }) => kind === "checker" || kind === "unit");
  const passes = ({ status, world }: State): boolean => status === 0 && !world.doubt;

  const idle = green.suspects.size === 0 && usual.every(passes) && !green.partial ? whyIdle(green) : undefined;
  if (idle && (known.some(({ kind }) => kind === "checker") || surveyed.every(passes))) findings.mask(idle.at, idle);

  // Where the check is red unless one of several checkers fails, that failure is what it tests.
  const expectsFailure = known.length > 1 && !usual.some(passes);
  for (const suspect of known) {
    if (findings.masks.size >= MOST_FINDINGS) return;
    const { lost, sure } = fateOf(command, suspect, green);
    if (lost && sure && !expectsFailure) findings.mask(lost.at, explain(lost));
    else if (lost) findings.note(lost.at, `whether a failure of \`${lost.command}\` fails the check`);
  }
  if (findings.masks.size > 0) return;

  // Any other program may be a chore, so its lost status is a mask only if nothing else can fail the check.
  const others = suspects.filter((suspect) => !known.includes(suspect));
  const fates = others.map((suspect) => fateOf(command, suspect, green));
  // One in the background is more likely a server.
  const last = fates.findLast(({ sure, lost }) => sure && lost?.loss !== "background")?.lost;
  const canFail = known.some(({ kind }) => kind === "checker") || !surveyed.every(passes);
  if (
    last &&
    !canFail &&
    !fates.some(({ noticed }) => noticed) &&
    !known.some((each) => each.tool && fateOf(command, each, green).noticed)
  )
    findings.mask(last.at, explain(last));
  if (findings.masks.size > 0) return;
  for (const { suspect, lost, noticed } of fates)
    if (lost && !noticed && suspect.kind === "program" && lost.loss !== "condition" && lost.loss !== "substitution")
      findings.note(lost.at, `whether \`${lost.command}\`, whose status is dropped, checks anything`);
}

export function examine(command: CommandSpec, cwd: string, env: Env): Analysis {
  const [survey, findings] = [new Trial(new Examination(cwd, env), { survey: true }), new Findings(cwd)];
  try {
    judge(command, survey, findings);
  } catch (error) {
    if (!(error instanceof TooLarge || error instanceof RangeError)) throw error;
    findings.unseen.add("all of the check, which is too large or too deeply nested to follow");
  }
  return {
    masks: [...findings.masks.values()],
    unseen: [...findings.unseen],
    resolution: resolutionOf(command, survey),
  };
}
