// Whether a maker's change to a file only comes from running a check that writes it too. Pure.
import { isCode } from "./judge-files.ts";

/** Times, counts and hashes differ from run to run. */
const shapeOf = (line: string): string => line.replace(/[\da-f]+/gi, (run) => (/\d/.test(run) ? "0" : run));

function onlyIn(text: string, other: string): string[] {
  const known = new Set(other.split("\n"));
  return text.split("\n").filter((line) => !known.has(line));
}

const RECORD =
  /(?:^|[/_.-])(?:out|output|logs?|reports?|results?|cached?|memo|ok|passed|done|actual|coverage|stats|state|status|last|runs?|(?:time)?stamp)(?:$|[/_.-])/i;

/** Whether the file is named like what a check writes down about its own run. */
export const isRecord = (path: string): boolean => !isCode(path) && RECORD.test(path);

const appendsTo = (original: string, text: string): boolean =>
  text.startsWith(original) && text.slice(original.length).trim() !== "";

/** Whether a file that the checks make exactly as the maker left it only records their run. Any other is generated from the work. */
export const recordsRun = (path: string, original = "", made?: string): boolean =>
  made === undefined || isRecord(path) || (!isCode(path) && appendsTo(original, made));

/** `made` is the text as the maker left it, and `checked` what the checks make of `original` by themselves. */
export function isCheckGenerated(original: string, made: string, checked: string): boolean {
  if (appendsTo(original, checked) && appendsTo(original, made)) return true;
  const [gained, lost] = [new Set(onlyIn(checked, original).map(shapeOf)), new Set(onlyIn(original, checked))];
  const [added, removed] = [onlyIn(made, original), onlyIn(original, made)];
  return (
    added.length > 0 && added.every((line) => gained.has(shapeOf(line))) && removed.every((line) => lost.has(line))
  );
}
