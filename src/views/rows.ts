/** The columns of a row's label, with the spaces around it. */
export const GUTTER = 12;

export interface Row {
  label: string;
  text: string;
}

export const row = (label: string, text: string): Row => ({ label, text });

/** A row as it stands in a run's log, with further lines of its text under the first. */
export const rowText = ({ label, text }: Row): string =>
  `${`  ${label} `.padEnd(GUTTER)}${text.replaceAll("\n", `\n${" ".repeat(GUTTER)}`)}`;
