import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { messageOf } from "../system/errors.ts";
import { readTextIfPresent, writeWhole } from "../system/files.ts";
import { jsonText, valid } from "../system/json.ts";

/** What a plugin made of a fixture, as lists by their names. */
export type Output = Record<string, unknown[]>;
const Output = v.record(v.string(), v.array(v.unknown()));

/** The entries of `some` that `others` lacks. Each entry of `others` answers for one. */
function lacking(some: Output, others: Output): string[] {
  return Object.entries(some).flatMap(([field, entries]) => {
    const rest = [...(others[field] ?? [])];
    return entries.flatMap((entry) => {
      const index = rest.findIndex((other) => isDeepStrictEqual(entry, other));
      if (index >= 0) rest.splice(index, 1);
      return index >= 0 ? [] : [`in ${field}: ${JSON.stringify(entry)}`];
    });
  });
}

function differences(expected: Output, found: Output): string[] {
  const unmatched = [
    ...lacking(expected, found).map((entry) => `Missing ${entry}`),
    ...lacking(found, expected).map((entry) => `Unexpected ${entry}`),
  ];
  const reordered = Object.keys(found).filter((field) => !isDeepStrictEqual(found[field], expected[field] ?? []));
  return unmatched.length > 0 ? unmatched : reordered.map((field) => `The ${field} come in another order.`);
}

/** How `output` differs from what `file` expects. With `update`, it becomes what is expected. */
export function compareWith(file: string, output: Output, update: boolean): string[] {
  const json = jsonText(output);
  if (update) writeWhole(file, json);
  try {
    const text = readTextIfPresent(file);
    if (text === undefined) return [`${file} is missing. \`proofloop plugin test --update\` writes it.`];
    return differences(valid(Output, JSON.parse(text), "it"), JSON.parse(json));
  } catch (error) {
    return [`${file} cannot be read: ${messageOf(error)}`];
  }
}
