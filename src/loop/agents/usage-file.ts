// A call's usage so far is kept in a file, from which the next run reads it after a crash.
import { basename, join } from "node:path";
import type { Usage } from "proofloop/sdk";
import * as v from "valibot";
import { usageOf } from "../../host/adapter-output.ts";
import { readText } from "../../system/files.ts";
import type { Places } from "../../system/places.ts";

const Figure = v.fallback(v.optional(v.pipe(v.number(), v.finite(), v.minValue(0))), undefined);

export const usageFile = (places: Places, log: string): string =>
  join(places.vault, "usage", `${basename(log, ".log")}.json`);

/** What the call with this log left in its usage file. Whatever cannot be read is unknown. */
export function reportedUsage(places: Places, log: string): Usage | undefined {
  try {
    return v.parse(usageOf(Figure), JSON.parse(readText(usageFile(places, log), 65_536)));
  } catch {
    return undefined;
  }
}
