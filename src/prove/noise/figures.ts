// The numbers in a failure that may come closer to their goal while the failure stays the same. Pure.

/** In milliseconds, or in bytes. */
const UNITS: Record<string, number> = {
  ns: 1e-6,
  µs: 1e-3,
  us: 1e-3,
  ms: 1,
  millisecond: 1,
  s: 1e3,
  sec: 1e3,
  second: 1e3,
  min: 6e4,
  minute: 6e4,
  byte: 1,
  kb: 1e3,
  mb: 1e6,
  gb: 1e9,
  kib: 2 ** 10,
  mib: 2 ** 20,
  gib: 2 ** 30,
};
const COUNTED = "error|warning|problem|failure|violation|issue";
const FIGURE = new RegExp(
  `(?<![\\w.])(\\d{1,3}(?:,\\d{3})+|\\d{1,15})(\\.\\d{1,12})? ?(${Object.keys(UNITS).join("|")}|${COUNTED})s?\\b`,
  "gi",
);

export interface LineFigures {
  /** The line without them. */
  shape: string;
  /** For each, lower is better. `step` is the least change that means anything. */
  figures: { value: number; step: number }[];
}

/** A time, a size or a count of faults should fall. Two measures on one line, such as a time and its limit, should meet. */
export function figuresIn(line: string): LineFigures {
  const [measures, counts]: [number[], number[]] = [[], []];
  const shape = line.replace(FIGURE, (_, whole: string, fraction = "", unit: string) => {
    const [value, scale] = [Number(whole.replaceAll(",", "") + fraction), UNITS[unit.toLowerCase()]];
    (scale ? measures : counts).push(value * (scale ?? 1));
    return scale ? "<measure>" : `<count> ${unit}`;
  });
  const [first = 0, second = 0] = measures;
  const values = measures.length === 2 ? [Math.abs(first - second)] : measures;
  return {
    shape,
    figures: [
      ...values.map((value) => ({ value, step: value < 1 ? value / 20 : Math.max(1, value / 100) })),
      ...counts.map((value) => ({ value, step: 0 })),
    ],
  };
}
