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
const PER_KIND = 5;
const WRITTEN_LIMIT = 50;
const ORDER: Record<CheckKind, number> = { test: 0, all: 0, typecheck: 1, lint: 1, build: 1 };

/** A vote counts in full for what it names, and less for what that runs or is run by. */
function support(ballot: Ballot, candidate: Candidate): number {
  if (ballot.key === candidate.key) return ballot.weight;
  if (candidate.weight === 0 || ORDER[ballot.kind] !== ORDER[candidate.kind]) return 0;
  return ballot.reaches.includes(candidate.key) || candidate.reaches.includes(ballot.key) ? ballot.weight / 2 : 0;
}

function withWritten(found: Candidate[], ballots: Ballot[]): Candidate[] {
  const written = ballots
    .filter((ballot): ballot is Candidate => ballot.command !== undefined)
    .sort((a, b) => b.weight - a.weight || a.command.length - b.command.length);
  const best = [...Map.groupBy(written, ({ key }) => key).values()].flatMap((group) => group.slice(0, 1));
  const respelled = found.map((candidate) => {
    const spelling = candidate.weight <= GUESS && best.find(({ key }) => key === candidate.key);
    return spelling ? { ...candidate, command: spelling.command, source: spelling.source } : candidate;
  });
  const keys = new Set(found.map(({ key }) => key));
  return [...respelled, ...best.filter(({ key }) => !keys.has(key)).slice(0, WRITTEN_LIMIT)];
}

function scored(candidate: Candidate, ballots: Ballot[]): RankedCheck {
  // Ten steps of one workflow are one opinion, so each detector counts once, with its strongest vote.
  const strongest = new Map([[candidate.detector, { weight: candidate.weight, source: candidate.source }]]);
  for (const ballot of ballots) {
    const weight = support(ballot, candidate);
    if (weight > (strongest.get(ballot.detector)?.weight ?? 0)) strongest.set(ballot.detector, { ...ballot, weight });
  }
  const doubt = [...strongest.values()].reduce((rest, { weight }) => rest * (1 - weight), 1);
  const { command, kind, source, detector } = candidate;
  const whole = ORDER[kind] === 0 && namesPart(command) ? 0.6 : 1;
  const agreeing = [...strongest.values()].map((vote) => vote.source).filter((other) => other !== source);
  return { command, kind, source, confidence: Math.round((1 - doubt) * whole * 100) / 100, detector, agreeing };
}

/** The checks to show: tests before the rest, and within each, those that more sources agree on first. */
export function rank(found: Candidate[], ballots: Ballot[]): RankedCheck[] {
  const ranked = withWritten(found, ballots)
    .map((candidate) => scored(candidate, ballots))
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
