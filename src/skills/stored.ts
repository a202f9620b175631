import * as v from "valibot";
import { messageOf, Refusal } from "../system/errors.ts";
import { readTextIfPresent } from "../system/files.ts";
import { oneLine } from "../system/text.ts";

/** The list in a JSON file. An absent file is an empty list, and a damaged one is refused. */
export function readList<S extends v.GenericSchema>(file: string, item: S): v.InferOutput<S>[] {
  try {
    return v.parse(v.array(item), JSON.parse(readTextIfPresent(file) ?? "[]"));
  } catch (error) {
    throw new Refusal(`${file} cannot be read: ${oneLine(messageOf(error))}`, "Mend it or delete it.");
  }
}

export const listText = (list: unknown[]): string => `${JSON.stringify(list, null, 2)}\n`;
