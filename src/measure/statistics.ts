// Exact rank tests. They assume nothing about the shape of the noise, so an outlier counts as just one more run. Pure.

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const [low = Number.NaN, high = low] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return (low + high) / 2;
}

/** A polynomial's coefficients, times 1 + sign * x^power. */
const times = (terms: number[], power: number, sign: number): number[] =>
  [...terms, ...Array<number>(power).fill(0)].map((term, at) => term + sign * (terms[at - power] ?? 0));

/** The share of `ways` up to each index, computed once for each size. */
function cumulative(ways: (size: number) => number[]): (size: number, statistic: number) => number {
  const tables = new Map<number, number[]>();
  return (size, statistic) => {
    if (!tables.has(size)) {
      let sum = 0;
      const sums = ways(size).map((count) => (sum += count));
      tables.set(
        size,
        sums.map((part) => part / sum),
      );
    }
    return tables.get(size)?.[Math.ceil(statistic)] ?? 1;
  };
}

/** In how many of the orders of two groups of `size` each number of pairs is the wrong way round: a Gaussian binomial. */
const rankSumTail = cumulative((size) => {
  let ways = [1];
  for (let step = 1; step <= size; step++) {
    ways = times(ways, size + step, -1);
    for (let at = step; at < ways.length; at++) ways[at] = (ways[at] ?? 0) + (ways[at - step] ?? 0);
  }
  return ways;
});

/** How many subsets of the ranks up to `size` have each sum. */
const signedRankTail = cumulative((size) => {
  let ways = [1];
  for (let rank = 1; rank <= size; rank++) ways = times(ways, rank, 1);
  return ways;
});

/** How many of `values` lie below `value`. A tie counts as a half. */
const countBelow = (value: number, values: number[]): number =>
  values.reduce((sum, other) => sum + (other < value ? 1 : other === value ? 0.5 : 0), 0);

/** Mann and Whitney: the chance that noise alone puts `own` this far below as many `other` runs. */
export const rankSumChance = (own: number[], other: number[]): number =>
  rankSumTail(
    own.length,
    own.reduce((sum, value) => sum + countBelow(value, other), 0),
  );

/** Wilcoxon: the same for runs in pairs, of which only the differences count. */
export function signedRankChance(own: number[], other: number[]): number {
  const differences = own.map((value, at) => value - (other[at] ?? value)).filter((difference) => difference !== 0);
  const sizes = differences.map(Math.abs);
  const above = differences.filter((difference) => difference > 0);
  return signedRankTail(
    sizes.length,
    above.reduce((sum, size) => sum + countBelow(size, sizes) + 0.5, 0),
  );
}
