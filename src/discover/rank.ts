import { isDeepStrictEqual } from "node:util";
import type { CheckKind, Source } from "proofloop/sdk";
import type { Vote } from "./mentions.ts";
import { namesPart } from "./names.ts";

/** A check that a detector found, or a task that makes one. */
export interface Candidate extends Vote {
  command: string;
  detector: string;
}

export interface RankedCheck {
  command: string;
  kind: CheckKind;
  source: Source;
  confidence: number;
  /** The detector that found it. */
  detector: string;
  /** The other places that name it, or name a command that runs the same tool. */
  agreeing: Source[];
}

type Ballot = Vote & { detector: string };

/** A detector that is no surer than this has guessed at the spelling, and yields to one that people wrote. */
const GUESS = 0.4;
/** What is left of the confidence in tests that CI leaves aside for others, in a special part, and in what needs set-up. */
const [UNUSED, PART, UNREADY] = [0.45, 0.6, 0.75];
const PER_KIND = 5;
const WRITTEN_LIMIT = 50;
const ORDER: Record<CheckKind, number> = { test: 0, all: 0, typecheck: 1, lint: 1, build: 1 };

/** Whether a task has the very command among its steps. Nothing else links the two where the tool is unknown. */
const spellsOut = ({ leaves }: Candidate, { leaves: [leaf] }: Vote): boolean =>
  leaf !== undefined && leaf.words.length > 1 && leaves.some(({ words }) => isDeepStrictEqual(words, leaf.words));

/** A vote counts in full for what it names, and less for what that runs or is run by. */
function support(ballot: Ballot, candidate: Candidate): number {
  if (ballot.key === candidate.key) return ballot.weight;
  if (candidate.weight === 0 || ORDER[ballot.kind] !== ORDER[candidate.kind]) return 0;
  // After `cmake ..`, `make test` is the check that starts with `cmake`.
  const [opening = ""] = candidate.command.split(" ");
  if (candidate.command.includes(" && ") && ballot.generators?.includes(opening)) return ballot.weight;
  const isLinked =
    ballot.reaches.includes(candidate.key) || candidate.reaches.includes(ballot.key) || spellsOut(candidate, ballot);
  return isLinked ? ballot.weight / 2 : 0;
}

const sharesRunner = (a: Vote, b: Vote): boolean =>
  a.leaves.some(({ key, tests }) => tests && b.leaves.some((other) => other.key === key));

/** Whether CI runs it or its test runner, or a guide names it. Any other is only a convention. */
const isUsed = (candidate: Candidate, ballots: Ballot[]): boolean =>
  ballots.some((ballot) =>
    ballot.gates
      ? support(ballot, candidate) > 0 || sharesRunner(ballot, candidate)
      : ballot.key === candidate.key && !ballot.narrow,
  );

/** Whether CI runs a whole suite that can be proposed. */
const isRunByCi = (candidate: Candidate, ballots: Ballot[]): boolean =>
  ORDER[candidate.kind] === 0 &&
  !namesPart(candidate.command) &&
  ballots.some((ballot) => ballot.gates && support(ballot, candidate) > 0.3);

/** A guess at an unknown command stands if it needs no second source, or has one. */
function confirmed(ballots: Ballot[]): Ballot[] {
  const byKey = Map.groupBy(ballots, ({ key }) => key);
  return ballots.filter(
    ({ unsure, key, detector }) => !unsure || byKey.get(key)?.some((other) => other.detector !== detector),
  );
}

function withWritten(found: Candidate[], ballots: Ballot[]): Candidate[] {
  const stepsOf = ({ setUp = [] }: Vote): number => setUp.length;
  const written = ballots
    .filter((ballot): ballot is Candidate => ballot.command !== undefined)
    .sort((a, b) => b.weight - a.weight);
  // Of equal checks the first in its file comes first, and of a check's spellings the shortest.
  const best = [...Map.groupBy(written, ({ key }) => key).values()].flatMap((group) =>
    group
      .sort((a, b) => stepsOf(a) - stepsOf(b) || b.weight - a.weight || a.command.length - b.command.length)
      .slice(0, 1),
  );
  const respelled = found.map((candidate) => {
    const spelling = candidate.weight <= GUESS && best.find(({ key }) => key === candidate.key);
    return spelling
      ? { ...candidate, command: spelling.command, setUp: spelling.setUp, source: spelling.source }
      : candidate;
  });
  const keys = new Set(found.map(({ key }) => key));
  return [...respelled, ...best.filter(({ key }) => !keys.has(key)).slice(0, WRITTEN_LIMIT)];
}

function scored(candidate: Candidate, ballots: Ballot[], ciTests: boolean): RankedCheck {
  // Ten steps of one workflow are one opinion, so each detector counts once, with its strongest vote.
  const strongest = new Map([[candidate.detector, { weight: candidate.weight, source: candidate.source }]]);
  for (const ballot of ballots) {
    const weight = support(ballot, candidate);
    if (weight > (strongest.get(ballot.detector)?.weight ?? 0)) strongest.set(ballot.detector, { ...ballot, weight });
  }
  const doubt = [...strongest.values()].reduce((rest, { weight }) => rest * (1 - weight), 1);
  const { kind, source, detector, setUp = [] } = candidate;
  const command = [...setUp, candidate.command].join(" && ");
  const tests = ORDER[kind] === 0;
  const whole =
    (tests && ciTests && !isUsed(candidate, ballots) ? UNUSED : 1) *
    (tests && namesPart(candidate.command) ? PART : 1) *
    (setUp.length > 0 ? UNREADY : 1);
  const agreeing = [...strongest.values()].map((vote) => vote.source).filter((other) => other !== source);
  return { command, kind, source, confidence: Math.round((1 - doubt) * whole * 100) / 100, detector, agreeing };
}

/** The checks to show: tests before the rest, and within each, those that more sources agree on first. */
export function rank(found: Candidate[], cast: Ballot[]): RankedCheck[] {
  const ballots = confirmed(cast);
  const candidates = withWritten(found, ballots);
  const ciTests = candidates.some((candidate) => isRunByCi(candidate, ballots));
  const ranked = candidates
    .map((candidate) => scored(candidate, ballots, ciTests))
    .filter(({ confidence }) => confidence > 0)
    .sort((a, b) => ORDER[a.kind] - ORDER[b.kind] || b.confidence - a.confidence);
  const shown = new Map<string, RankedCheck>();
  const counts = new Map<CheckKind, number>();
  for (const check of ranked) {
    const count = counts.get(check.kind) ?? 0;
    // The limit trims a long tail of variants, never a check that its detector is sure of.
    if (shown.has(check.command) || (count >= PER_KIND && check.confidence < 0.5)) continue;
    shown.set(check.command, check);
    counts.set(check.kind, count + 1);
  }
  return [...shown.values()];
}
