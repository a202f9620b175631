// The marks in source code that runners declare. Pure.
import type { SourceMarks } from "proofloop/sdk";
import { allRunners } from "../host/runners.ts";
import { once } from "../system/once.ts";
import { anyOf } from "../system/patterns.ts";

/** Matches what any runner declares as `member`, or `usual`, which many have in common. */
export function marked(
  member: Exclude<keyof SourceMarks, "inlineTests" | "reported">,
  usual?: RegExp,
): Pick<RegExp, "test"> {
  const matcher = once(() => anyOf([usual, ...allRunners().map(({ source }) => source?.[member])]));
  return { test: (line) => matcher()(line) };
}
