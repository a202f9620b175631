// The units of time and size that tools switch between as a figure grows or shrinks, as from "1.1 s" to "900 ms".

const TIME = { ps: 1e-12, ns: 1e-9, us: 1e-6, µs: 1e-6, μs: 1e-6, ms: 1e-3, s: 1, sec: 1, secs: 1, min: 60, h: 3600 };
const TIME_WORDS = { nanosecond: 1e-9, microsecond: 1e-6, millisecond: 1e-3, second: 1, minute: 60, hour: 3600 };
const SIZE = { b: 1, byte: 1, kb: 1e3, mb: 1e6, gb: 1e9, kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30 };
const MULTIPLES = { k: 1e3, K: 1e3, M: 1e6, G: 1e9 };

const SCALES: Map<string, number>[] = [{ ...TIME, ...TIME_WORDS }, SIZE, MULTIPLES, { "%": 1 }].map(
  (scale) => new Map(Object.entries(scale)),
);

function sizeOf(unit: string): { scale: number; factor: number } | undefined {
  const names =
    unit.length > 1 || unit === "B" ? [unit.toLowerCase(), unit.toLowerCase().replace(/(?<=...)s$/, "")] : [unit];
  for (const [scale, factors] of SCALES.entries()) {
    const factor = names.map((name) => factors.get(name)).find(Boolean);
    if (factor) return { scale, factor };
  }
  return undefined;
}

export const isUnit = (word: string): boolean => sizeOf(word) !== undefined;

/** Without the binary fractions that make 0.7 * 11000 differ from 7700. */
export const rounded = (value: number): number => Number(value.toPrecision(14));

/** `value` in the unit `to`, or undefined if the two measure different things. A bare number is a multiple of one. */
export function convert(value: number, from: string | undefined, to: string | undefined): number | undefined {
  if (from === to) return value;
  const [own, wanted] = [from, to].map((unit) => (unit ? sizeOf(unit) : { scale: 2, factor: 1 }));
  return own && wanted && own.scale === wanted.scale ? rounded((value * own.factor) / wanted.factor) : undefined;
}

/** A figure for a reader, as in "8,012 us". Only a fraction is rounded. */
export function figureText(value: number, unit?: string): string {
  const digits = Math.abs(value) >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 5 };
  return `${(value || 0).toLocaleString("en-US", digits)}${unit === undefined ? "" : unit === "%" ? unit : ` ${unit}`}`;
}
