import { util } from "./runtime.ts";

export const withoutEscapes = (text: string): string =>
  text.includes("\x1b") || text.includes("\x9b") ? util().stripVTControlCharacters(text) : text;

/** Text that is safe to print: no escape sequences, control characters or direction overrides. */
export const plain = (text: string): string =>
  withoutEscapes(text).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "");

/** At most `limit` characters of `text`, from both of its ends. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.max(0, Math.floor((limit - 40) / 2));
  return `${text.slice(0, half)}\n[${text.length - 2 * half} characters left out]\n${text.slice(text.length - half)}`;
}

export function oneLine(text: string, limit = 200): string {
  const line = plain(text).replace(/\s+/g, " ").trim();
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}

/** With commas between the thousands. Small counts do without `toLocaleString`, whose first call is slow. */
export const grouped = (count: number): string => (count < 1000 ? `${count}` : count.toLocaleString("en-US"));

export const dollars = (usd: number): string => `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${grouped(count)} ${count === 1 ? noun : plural}`;

/** A Markdown code block that nothing in `text` can close. */
export function fenced(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** One word of a POSIX shell command. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** The first `most` of `items`, as in "a, b and 3 more". */
export function firstFew(items: string[], most: number, show = (item: string): string => item): string {
  const first = items.slice(0, most).map((item) => show(item));
  return first.join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

export const xmlText = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** An amount of disk, as in "1.5 GB". */
export function byteSize(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(power ? 2 : 3))} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

/** The first few of `names`, each in quotes. */
export const listOf = (names: string[]): string => firstFew(names, 5, (name) => `"${oneLine(name, 120)}"`);
