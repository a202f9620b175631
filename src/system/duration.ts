const UNITS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
const PART = /(\d+(?:\.\d+)?) *(ms|[dhms]) */gy;

export const DURATION_HINT = "Give a number and a unit, as in 90s, 45m or 1h30m.";

/** Milliseconds, or undefined unless all of `text` is a positive duration with units. */
export function parseDuration(text: string): number | undefined {
  const source = text.trim().toLowerCase();
  let [total, read] = [0, 0];
  for (const [part, amount, unit = ""] of source.matchAll(PART)) {
    total += Number(amount) * (UNITS[unit] ?? 0);
    read += part.length;
  }
  return read === source.length && total >= 1 && Number.isFinite(total) ? Math.round(total) : undefined;
}

/** The two largest units, as in `1h30m`. */
export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))}s`;
  const seconds = Math.round(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours > 0) return minutes ? `${hours}h${minutes}m` : `${hours}h`;
  return seconds % 60 ? `${minutes}m${seconds % 60}s` : `${minutes}m`;
}
