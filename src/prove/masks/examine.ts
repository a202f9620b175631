// Decides which lost statuses are masks, and which are only to be mentioned.
import { relative } from "node:path";
import { type CommandSpec, formatCommand } from "../../system/command.ts";
import { withSlashes } from "../../system/files.ts";
import type { Env } from "../../system/runtime.ts";
import { Examination, TooLarge } from "./examination.ts";
import { endsOf, type FailureOutcome, outcomeOfFailure } from "./failure-outcome.ts";
import type { Analysis, Resolution } from "./findings.ts";
import { whyIdle } from "./idle.ts";
import { MOST_FINDINGS, Notes } from "./notes.ts";
import { isQuiet } from "./output-traits.ts";
import { explain } from "./repairs.ts";
import type { State } from "./state.ts";
import { type ResolvedItem, Walk } from "./walk.ts";

type OutputTraits = Pick<Analysis, "retries" | "quiet">;

const passes = ({ status, effects }: State): boolean => status === 0 && !effects.doubt;

function resolutionOf(command: CommandSpec, { resolvedItems, drivers, shared }: Walk): Resolution {
  const texts = (wanted: ResolvedItem["kind"]): string[] =>
    resolvedItems
      .filter(({ kind, script }) => kind === wanted && (!script || drivers.has(script)))
      .map(({ text }) => text);
  return {
    commands: [...new Set([formatCommand(command), ...texts("commands")])],
    programs: [...new Set(texts("programs"))],
    files: [...new Set(texts("files").map((file) => withSlashes(relative(shared.cwd, file))))],
  };
}

/** A program that is not known to check anything may be a chore, so it makes a mask only if nothing else can fail. */
function judgeOthers(outcomes: FailureOutcome[], canFail: boolean, notes: Notes): void {
  // One in the background is more likely a server.
  const last = outcomes.findLast(({ sure, lost }) => sure && lost?.loss !== "background")?.lost;
  if (last && !canFail && !outcomes.some(({ noticed }) => noticed)) notes.mask(last.at, explain(last));
  else
    for (const { suspect, lost, noticed } of outcomes)
      if (lost && !noticed && suspect.kind === "program" && lost.loss !== "condition" && lost.loss !== "substitution")
        notes.note(lost.at, `whether \`${lost.command}\`, whose status is dropped, checks anything`);
}

/** `exitsRed` says whether some branch of the check ends red of its own accord. */
function judge(command: CommandSpec, survey: Walk, exitsRed: boolean, notes: Notes, traits: OutputTraits): void {
  const green = new Walk(survey.shared);
  const usual = endsOf(command, green);
  if (isQuiet(green, survey, resolutionOf(command, survey).commands)) traits.quiet = true;
  for (const { at, what } of green.unseen) notes.note(at, what);
  const suspects = [...new Map([...survey.suspects, ...green.suspects]).values()];
  const known = suspects.filter(({ kind }) => kind === "tester" || kind === "unit");
  const hasTester = known.some(({ kind }) => kind === "tester");

  const idle = green.suspects.size === 0 && usual.every(passes) && !green.partial ? whyIdle(green) : undefined;
  if (idle && (hasTester || !exitsRed)) notes.mask(idle.at, idle);

  // Where the check is red unless one of several testers fails, that failure is what it tests.
  const expectsFailure = known.filter(({ tool }) => tool).length > 1 && usual.every(({ status }) => status !== 0);
  let canFail = exitsRed || hasTester;
  for (const suspect of known.toSorted((a, b) => (b.exposure ?? 1) - (a.exposure ?? 1))) {
    if (notes.masks.size >= MOST_FINDINGS) return;
    const { lost, sure, noticed, retried } = outcomeOfFailure(command, suspect, green);
    if (retried) traits.retries = true;
    canFail ||= noticed && suspect.tool !== undefined;
    if (lost && sure && !expectsFailure) notes.mask(lost.at, explain(lost));
    else if (lost) notes.note(lost.at, `whether a failure of \`${lost.command}\` fails the check`);
  }
  if (notes.masks.size > 0) return;
  const others = suspects.filter(({ kind }) => (canFail ? kind === "program" : kind !== "tester" && kind !== "unit"));
  judgeOthers(
    others.map((suspect) => outcomeOfFailure(command, suspect, green)),
    canFail,
    notes,
  );
}

export function examine(command: CommandSpec, cwd: string, env: Env): Analysis {
  const [survey, notes] = [new Walk(new Examination(cwd, env), { survey: true }), new Notes(cwd)];
  const bounded = <T>(work: () => T): T | undefined => {
    survey.shared.renewSteps();
    try {
      return work();
    } catch (error) {
      if (!(error instanceof TooLarge || error instanceof RangeError)) throw error;
      notes.unseen.add("all of the check, which is too large or too deeply nested to follow");
      return undefined;
    }
  };
  const neverRed = bounded(() => endsOf(command, survey).every(passes) && !survey.partial);
  const traits: OutputTraits = {};
  bounded(() => judge(command, survey, !neverRed, notes, traits));
  return {
    masks: [...notes.masks.values()],
    unseen: [...notes.unseen],
    resolution: resolutionOf(command, survey),
    starts: [...survey.programs.values()],
    ...traits,
  };
}
