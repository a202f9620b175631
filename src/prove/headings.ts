// Linters name a file once, above its problems. An excerpt that starts among them needs that heading. Pure.

interface Heading {
  text: string;
  /** Each line of the output has its own number, though two may have the same text. */
  number: number;
}

export interface NumberedLine extends Heading {
  /** The line that opens its paragraph, and the last one before it that is not indented. */
  headings: Heading[];
}

/** Follows one stream of output. */
export class Headings {
  private opening: Heading | undefined;
  private unindented: Heading | undefined;

  read(text: string, number: number): NumberedLine {
    const [own, isIndented] = [{ text, number }, /^\s/.test(text)];
    if (!text.trim()) this.opening = undefined;
    const above = text.trim() ? [this.opening, isIndented ? this.unindented : undefined] : [];
    if (/\w/.test(text)) this.opening ??= own;
    if (/\w/.test(text) && !isIndented) this.unindented = own;
    return { ...own, headings: above.flatMap((heading) => heading ?? []).sort((a, b) => a.number - b.number) };
  }
}

/** As many of the first or last `lines` as fit in `limit` characters, each beneath its headings. */
export function underHeadings(lines: NumberedLine[], limit: number, end: "first" | "last"): string {
  const shown = new Map<number, string>();
  let room = limit;
  for (const line of end === "first" ? lines : lines.toReversed()) {
    const headings = line.headings.map(({ number, text }) => ({ number, text: text.slice(0, 200) }));
    for (const { number, text } of [...headings, line]) {
      if ((shown.get(number)?.length ?? -1) >= text.length) continue;
      const kept = shown.size <= headings.length ? text.slice(0, Math.max(0, room - 1)) : text;
      room -= kept.length - (shown.get(number)?.length ?? -1);
      if (room < 0) break;
      shown.set(number, kept);
    }
    if (room <= 0) break;
  }
  return [...shown]
    .sort(([a], [b]) => a - b)
    .map(([, text]) => text)
    .join("\n")
    .trimEnd();
}
