// When a difference between two sides is more than noise. Each rule is asked after every round, in which both sides run
// once, and answers undefined while it needs another. `scripts/noise` simulates them. Pure.

import type { Aim } from "../contract/measure.ts";
import type { Measurement } from "../ledger/events.ts";
import { isSteady } from "../ledger/series.ts";
import { rounded } from "../system/units.ts";
import { median, rankSumChance, signedRankChance } from "./statistics.ts";

export const MOST_ROUNDS = 20;
/** So strict that 30 attempts, each looked at after every round, rarely pass by luck. Seven rounds pass if no two runs overlap. */
const gainChance = ({ own }: Rounds): number => (own.length === 7 ? 0.0003 : 0.00008);
/** A target is tried only after a gain, so its errors do not add up in that way. */
const TARGET_CHANCE = 0.01;
/** From that round on, more rounds are not worth their time if noise would do as well with that chance. */
const GIVING_UP = [
  [4, 0.5],
  [8, 0.25],
  [12, 0.08],
  [16, 0.02],
  [MOST_ROUNDS, 0],
] as const;

export interface Rounds {
  /** One figure for each round. */
  own: number[];
  other: number[];
  /** No earlier measurement has varied. */
  steady: boolean;
}

/** Whether the older side runs first in a round, counted from 0. The order AB BA BA AB BA AB AB BA cancels drift, even a curved one. */
export const goesFirst = (round: number): boolean => round.toString(2).replaceAll("0", "").length % 2 === 0;

/** `isFixed`: one side is a constant, which has no noise to pool with the other's. */
function isLower({ own, other, steady }: Rounds, level: number, isFixed = false): boolean | undefined {
  if (steady && isSteady(own) && isSteady(other)) return own.length < 2 ? undefined : (own[0] ?? 0) < (other[0] ?? 0);
  // The first test needs fewer rounds. The second still sees a gain where the machine drifts by more than that.
  const chance = Math.min(isFixed ? 1 : rankSumChance(own, other), signedRankChance(own, other));
  if (chance <= level) return true;
  return GIVING_UP.some(([round, limit]) => own.length >= round && chance > limit) ? false : undefined;
}

/** The same rounds, in which lower is better. */
const oriented = ({ better }: Aim, { own, other, steady }: Rounds): Rounds =>
  better === "lower"
    ? { own, other, steady }
    : { own: own.map((value) => -value), other: other.map((value) => -value), steady };

const swapped = ({ own, other, steady }: Rounds): Rounds => ({ own: other, other: own, steady });

export const isGain = (aim: Aim, rounds: Rounds): boolean | undefined =>
  isLower(oriented(aim, rounds), gainChance(rounds));

/** Only for the words of a rejection: every run was worse than every run of the other side. */
export function isWorse(aim: Aim, rounds: Rounds): boolean {
  const { own, other } = oriented(aim, rounds);
  return Math.min(...own) > Math.max(...other);
}

/** The rounds with the target in the place of the baseline. A figure that equals it counts as just within. */
function againstTarget(aim: Aim, rounds: Rounds): Rounds {
  const { target } = aim;
  if (!target) return oriented(aim, rounds);
  const limits = rounds.own.map((_, round) =>
    rounded(target.value * (target.relative ? (rounds.other[round] ?? 0) : 1)),
  );
  const { own, other, steady } = oriented(aim, { ...rounds, other: limits });
  return { own, other: other.map((limit) => limit + (Math.abs(limit) * 1e-15 || Number.MIN_VALUE)), steady };
}

const isFixed = ({ target }: Aim): boolean => !!target && !target.relative;

/** Whether `own` is shown to be within the target or, where there is none, better than the baseline `other`. */
export const reachesAim = (aim: Aim, rounds: Rounds): boolean | undefined =>
  isLower(againstTarget(aim, rounds), TARGET_CHANCE, isFixed(aim));

/**
 * A target that was met holds if it is shown again. Where the noise allows neither that nor the opposite, the median of all
 * rounds decides, or noise would undo every target that was met narrowly.
 */
export function keepsAim(aim: Aim, rounds: Rounds): boolean | undefined {
  const isShown = reachesAim(aim, rounds);
  if (isShown || !aim.target) return isShown;
  const sides = againstTarget(aim, rounds);
  if (isLower(swapped(sides), gainChance(rounds), isFixed(aim))) return false;
  const { own, other } = sides;
  return own.length < MOST_ROUNDS ? undefined : median(own.map((value, round) => value - (other[round] ?? 0))) < 0;
}

/** Whether every run of `now` has lost over half of what `peak` had gained. Each is taken against its own baseline. */
export function givesBack(peak: Measurement, now: Measurement): boolean {
  const { values, baseline } = now;
  if (!peak.baseline || !baseline) return false;
  const share = (value: number, from: number[]): number => (value - median(from)) / (Math.abs(median(from)) || 1);
  const gained = share(median(peak.values), peak.baseline);
  return values.every((value) => share(value, baseline) / gained < 0.5);
}

/** The gain that `isGain` finds about nine times in ten, where a measure gives these figures for one tree. */
export function visibleGain(values: number[]): number {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / Math.max(1, values.length - 1);
  return isSteady(values) ? 0 : 2 * Math.sqrt(variance);
}
