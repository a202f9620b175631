// A plugin's runner is data, except for a `results` function, which runs in the plugin's process.
import type { Pattern, Runner, Summary } from "proofloop/sdk";
import * as v from "valibot";
import { valid } from "../system/json.ts";
import type { NumberedText } from "./lane.ts";
import { inTrusted } from "./stand-ins.ts";
import { objectionTo, type Trusted, trustedPlugins } from "./trust.ts";

export interface OutsideRunner extends Runner {
  plugin: Pick<Trusted, "name" | "version" | "hash">;
  /** Why its plugin may not run now, if it may not. */
  objection(): string | undefined;
  /** In place of a `results` function: the patterns of its rules, and the way to show it the lines that they match. */
  remote?: { cues: Pattern[]; read(lanes: NumberedText[][]): Promise<Summary[]> };
}

const Count = v.pipe(v.number(), v.integer(), v.minValue(0));
const Summaries = v.array(
  v.object({
    runner: v.string(),
    passed: Count,
    failed: Count,
    skipped: Count,
    broken: Count,
    cases: v.array(v.object({ name: v.string(), outcome: v.picklist(["passed", "failed", "skipped"]) })),
  }),
);

export function runnersIn(plugin: Trusted): OutsideRunner[] {
  const { name, version, hash } = plugin;
  return plugin.runners.map(({ cues, ...data }) => ({
    ...data,
    plugin: { name, version, hash },
    objection: () => objectionTo(plugin)?.problem,
    remote: cues && {
      cues,
      read: (lanes) =>
        inTrusted(plugin, async ({ readResults, timed }) =>
          valid(Summaries, await timed(readResults(data.name, lanes)), "what its runner read"),
        ),
    },
  }));
}

export const trustedRunners = (): OutsideRunner[] => trustedPlugins().flatMap(runnersIn);
