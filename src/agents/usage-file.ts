// A call's usage so far is kept in a file, from which the next run reads it after a crash.
import { basename, join } from "node:path";
import type { Usage } from "proofloop/sdk";
import * as v from "valibot";
import { usageOf } from "../host/adapter-output.ts";
import { readText } from "../system/files.ts";
import type { Paths } from "../system/loop-paths.ts";

const Figure = v.fallback(v.optional(v.pipe(v.number(), v.finite(), v.minValue(0))), undefined);

export const usageFile = (paths: Paths, log: string): string =>
  join(paths.vault, "usage", `${basename(log, ".log")}.json`);

/** What the call with this log left in its usage file. Whatever cannot be read is unknown. */
export function reportedUsage(paths: Paths, log: string): Usage | undefined {
  try {
    return v.parse(usageOf(Figure), JSON.parse(readText(usageFile(paths, log), 65_536)));
  } catch {
    return undefined;
  }
}
