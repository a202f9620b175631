// Simulated machines for the rule that tells a gain from noise. Each has noise with a standard deviation of 1.

import { isSteady } from "../../src/ledger/series.ts";
import { goesFirst, isGain, type Rounds } from "../../src/measure/rule.ts";

type Random = () => number;
type Machine = (truth: number) => number;
type Make = (random: Random) => Machine;
type Rule = (rounds: Rounds) => boolean | undefined;

interface Rate {
  share: number;
  rounds: number;
}

const ATTEMPTS = 30;

/** A seeded stream of numbers between 0 and 1. */
export function uniform(seed: number): Random {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const once = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
    return (((twice ^ (twice >>> 15)) >>> 0) + 0.5) / 2 ** 32;
  };
}

const gauss = (random: Random): number => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());

/** Each makes a machine, which turns a true figure into a measured one. */
export const MACHINES: Record<string, Make> = {
  Gaussian: (random) => (truth) => truth + gauss(random),
  "Heavy tails (Student's t, 3 degrees)": (random) => (truth) =>
    truth + gauss(random) / Math.hypot(gauss(random), gauss(random), gauss(random)),
  "One run in ten is slow": (random) => (truth) => truth + 0.436 * gauss(random) + (random() < 0.1 ? 3 : 0),
  "Drift of half a deviation per run"(random) {
    let runs = 0;
    return (truth) => truth + gauss(random) - 0.5 * runs++;
  },
  "A random walk, with steps of half a deviation"(random) {
    let level = 0;
    return (truth) => {
      level += 0.5 * gauss(random);
      return truth + gauss(random) + level;
    };
  },
  "Rounded to steps of two deviations": (random) => (truth) =>
    2 * Math.round((truth + 0.5 + 0.816 * gauss(random)) / 2),
};

/** Measures as the loop does, until `rule` answers. `known.steady` is what the series has seen so far. */
export function measure(
  machine: Machine,
  gain: number,
  known: { steady: boolean },
  rule: Rule = (rounds) => isGain({ better: "lower" }, rounds),
): { answer: boolean; rounds: number } {
  const rounds: Rounds = { own: [], other: [], steady: known.steady };
  for (let round = 0; ; round++) {
    for (const side of goesFirst(round) ? (["other", "own"] as const) : (["own", "other"] as const))
      rounds[side].push(machine(side === "own" ? 100 - gain : 100));
    const answer = rule(rounds);
    if (answer === undefined) continue;
    known.steady &&= isSteady(rounds.own) && isSteady(rounds.other);
    return { answer, rounds: round + 1 };
  }
}

/** The share of `count` series in which any attempt is kept, and the mean number of rounds of an attempt. */
function simulate(make: Make, gain: number, attempts: number, count: number): Rate {
  const random = uniform(1);
  let [kept, rounds] = [0, 0];
  for (let series = 0; series < count; series++) {
    const machine = make(random);
    const known = { steady: isSteady([100, 100].map(machine)) };
    const results = Array.from({ length: attempts }, () => measure(machine, gain, known));
    kept += Number(results.some(({ answer }) => answer));
    for (const result of results) rounds += result.rounds;
  }
  return { share: kept / count, rounds: rounds / count / attempts };
}

export const keepRate = (make: Make, count: number): Rate => simulate(make, 0, ATTEMPTS, count);
export const findRate = (make: Make, gain: number, count: number): Rate => simulate(make, gain, 1, count);
