// The kinds of value in a contract. Each message completes a sentence that starts with the key.
import * as v from "valibot";
import { DURATION_HINT, parseDuration } from "../system/duration.ts";

export const Text = v.pipe(v.string("must be text"), v.trim(), v.nonEmpty("must not be empty"));

export const Flag = v.boolean("must be true or false");

const WHOLE = "must be a whole number above 0";
export const Count = v.pipe(v.number(WHOLE), v.safeInteger(WHOLE), v.minValue(1, WHOLE));

/** Safe in a branch name, a file name and a command line. */
export const Id = v.pipe(
  v.string("must be text"),
  v.regex(
    /^(?!.*\.lock$)(?=.{1,64}$)[\p{L}\p{N}](?:[\p{L}\p{N}_-]|\.(?!\.|$))*$/u,
    'must be one word of at most 64 letters, digits, "-", "_" and "."',
  ),
);

const NEEDS_UNIT = `must be a duration. ${DURATION_HINT}`;
export const Duration = v.pipe(
  v.string(NEEDS_UNIT),
  v.check((text) => parseDuration(text) !== undefined, NEEDS_UNIT),
  v.transform((text) => parseDuration(text) ?? 0),
);

const COMMAND = "must be a command: one string, or a list of arguments. Quote words such as true or 1.10";
export const Command = v.union([Text, v.pipe(v.array(v.string(COMMAND)), v.minLength(1, COMMAND))], COMMAND);

export const list = <Item extends v.GenericSchema>(item: Item): v.ArraySchema<Item, string> =>
  v.array(item, "must be a list, as in [a, b]");

export const section = <Entries extends v.ObjectEntries>(entries: Entries): v.StrictObjectSchema<Entries, string> =>
  v.strictObject(entries, `must hold keys and values (${Object.keys(entries).join(", ")})`);
