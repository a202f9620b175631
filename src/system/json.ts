// Data from outside, held against its schema.

import * as v from "valibot";
import { messageOf, Refusal } from "./errors.ts";
import { readTextIfPresent } from "./files.ts";
import { oneLine } from "./text.ts";

/** `value` as the schema has it. The error names `subject` and the first field at fault. */
export function valid<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  subject: string,
): v.InferOutput<Schema> {
  const { success, output, issues } = v.safeParse(schema, value, { abortEarly: true });
  if (success) return output;
  const [issue] = issues;
  const path = v.getDotPath(issue);
  const isKey = issue.path?.at(-1)?.origin === "key" && issue.kind === "schema";
  const problem = isKey ? (issue.expected === "never" ? "it is unknown" : "it is missing") : issue.message;
  throw new Error(`${subject} is invalid${path ? ` at ${path}` : ""}: ${problem}`);
}

/** The content of a JSON file that Proofloop wrote. Undefined if it is absent or blank. `next` mends a damaged one. */
export function readJson<Schema extends v.GenericSchema>(
  file: string,
  schema: Schema,
  next: string,
): v.InferOutput<Schema> | undefined {
  try {
    const text = readTextIfPresent(file);
    return text?.trim() ? valid(schema, JSON.parse(text), "it") : undefined;
  } catch (error) {
    throw new Refusal(`${file} cannot be read: ${oneLine(messageOf(error))}`, next);
  }
}

/** JSON as it is kept in a file that people may read. */
export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
