// A criterion that is a number, from the command line's words. Pure.

import * as v from "valibot";
import type { MeasureKeys } from "../contract/measure.ts";
import { MEASURE_KEYS, measureProblems } from "../contract/measure.ts";
import { Refusal } from "../system/errors.ts";

export type MeasureFlags = { [Key in keyof MeasureKeys]?: string };

const KEYS = Object.keys(MEASURE_KEYS) as (keyof MeasureKeys)[];

const asFlags = (text: string): string =>
  text
    .replace(/\batMost\b/g, "--at-most")
    .replace(/\batLeast\b/g, "--at-least")
    .replace(/^(?=figure|count|optimize|measure)|(?<=and )(?=optimize)/, "--");

/** A limit as a person would write it in a contract. */
export const limitOf = (text: string): number | string => (/^-?\d+(?:\.\d+)?$/.test(text) ? Number(text) : text);

/** Undefined if none of the flags is given. */
export function measureFrom(flags: MeasureFlags): MeasureKeys | undefined {
  const given = KEYS.flatMap((key) => {
    const text = flags[key];
    return text === undefined ? [] : [[key, key.startsWith("at") ? limitOf(text.trim()) : text]];
  });
  if (given.length === 0) return undefined;
  if (flags.measure === undefined)
    throw new Refusal(asFlags(`${given[0]?.[0]} goes with --measure.`), "Give the command that prints the figure.");
  const parsed = v.safeParse(v.object(MEASURE_KEYS), Object.fromEntries(given));
  if (!parsed.success) throw new Refusal(asFlags(`${v.getDotPath(parsed.issues[0])} ${parsed.issues[0].message}.`));
  const [[, problem] = []] = measureProblems({ id: "", ...parsed.output });
  if (problem) throw new Refusal(asFlags(problem.replace('"" ', "").replace("figure or count", "--figure or --count")));
  return parsed.output;
}
