// The places in a file that a check is credited to.

import type { Project, Source } from "proofloop/sdk";
import { LineCounter } from "yaml";

/** Gives the line of each offset in `text`. */
export function lineFinder(text: string): (offset: number) => number {
  const counter = new LineCounter();
  counter.addNewLine(0);
  for (const { index } of text.matchAll(/\n/g)) counter.addNewLine(index + 1);
  return (offset) => counter.linePos(offset).line;
}

/** Where `text` first matches. */
export function cite(file: string, text: string | undefined, pattern: RegExp): Source | undefined {
  const match = text === undefined ? null : pattern.exec(text);
  return match ? { file, line: lineFinder(match.input)(match.index) } : undefined;
}

/** The first place where one of `files` matches. */
export async function citeAny(project: Project, files: string[], pattern: RegExp): Promise<Source | undefined> {
  for (const file of files) {
    const source = cite(file, await project.read(file, String), pattern);
    if (source) return source;
  }
  return undefined;
}
