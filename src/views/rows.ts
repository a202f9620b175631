/** The columns of a row's label, with the spaces around it. */
export const GUTTER = 12;

/** A line of a run's log. Further lines of `text` stand under its first. */
export const row = (label: string, text: string): string =>
  `${`  ${label} `.padEnd(GUTTER)}${text.replaceAll("\n", `\n${" ".repeat(GUTTER)}`)}`;
