// Lines with tones, measured in a terminal's columns. Only `paint` makes escape codes of them.
import widthOf from "fast-string-width";
import { plain } from "../../system/text.ts";

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

export type Tone = keyof typeof CODES;
type Span = [text: string, tone?: Tone];
export type Line = Span[];

export { widthOf };

let segmenter: Intl.Segmenter | undefined;

/** At most `columns` of `text`, cut between whole characters. */
export function cut(text: string, columns: number): string {
  if (widthOf(text) <= columns) return text;
  segmenter ??= new Intl.Segmenter();
  let [kept, used] = ["", 0];
  for (const { segment } of segmenter.segment(text)) {
    used += widthOf(segment);
    if (used >= columns) break;
    kept += segment;
  }
  return columns > 0 ? `${kept}…` : "";
}

/** Exactly `columns` wide. */
export function cell(text: string, columns: number): string {
  const kept = cut(text, columns);
  return kept + " ".repeat(Math.max(0, columns - widthOf(kept)));
}

export function fit(line: Line, columns: number): Line {
  const fitted: Line = [];
  let room = columns;
  for (const [text, tone] of line) {
    const kept = cut(text, room);
    fitted.push([kept, tone]);
    if (kept !== text) break;
    room -= widthOf(kept);
  }
  return fitted;
}

const ASCII: Record<string, string> = {
  "─": "-",
  "█": "#",
  "░": ".",
  "▸": ">",
  "✓": "+",
  "○": "o",
  "·": ".",
  "…": "~",
  "≥": ">",
};

/** For a terminal without UTF-8, which would show each byte by itself. Every character keeps its width. */
export const inAscii = (line: Line): Line =>
  line.map(([text, tone]) => [text.replace(/[^ -~]/gu, (one) => ASCII[one] ?? "?".repeat(widthOf(one))), tone]);

export const paint = (line: Line, colour: boolean): string =>
  line
    .map(([text, tone]) => (colour && tone && text ? `\x1b[${CODES[tone]}m${plain(text)}\x1b[0m` : plain(text)))
    .join("");
