import { oneLine } from "../system/text.ts";

/** A title over its lines, as the one block of a list. Without lines there is no block. */
export const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? [[oneLine(title), ...lines.map((line) => `  ${line.trimEnd()}`)].join("\n")] : [];

/** A section of text from outside, kept to a line for each entry. */
export const notes = (title: string, lines: string[]): string[] =>
  section(
    title,
    lines.map((line) => oneLine(line, 400)),
  );
