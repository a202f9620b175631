// Runs a measure, to say how small a gain its noise lets the loop see.

import { measuresOf } from "../../contract/checks.ts";
import type { Measure } from "../../contract/measure.ts";
import type { Contract } from "../../contract/schema.ts";
import { isSteady } from "../../ledger/series.ts";
import { Halt } from "../../loop/halt.ts";
import { sampleMeasures } from "../../loop/in-copy/sample-measures.ts";
import type { Subject } from "../../loop/measuring/turns.ts";
import { visibleGain } from "../../measure/rule.ts";
import { HOW_TO_READ } from "../../measure/run.ts";
import { median } from "../../measure/statistics.ts";
import { baselineProblem, PLAIN_TARGET, spreadText } from "../../measure/words.ts";
import { formatCommand } from "../../system/command.ts";
import { formatDuration } from "../../system/duration.ts";
import { Refusal } from "../../system/errors.ts";
import { clip, oneLine, plain } from "../../system/text.ts";
import { figureText } from "../../system/units.ts";
import { about, type Item } from "./item.ts";

const { ok, warn, fail } = about("check");
/** Those of an attempt that is a clear gain. */
const RUNS_OF_AN_ATTEMPT = 14;

const nameOf = ({ command }: Measure): string => `\`${oneLine(formatCommand(command), 80)}\``;

/** What the figures of one tree say of the measure. Pure. */
function noiseItem({ id, measure }: Subject, values: number[], unit: string | undefined, eachMs: number): Item {
  const problem = baselineProblem(id, measure.aim, values);
  if (problem) return fail(problem, PLAIN_TARGET);
  const gives = `${nameOf(measure)} gives ${spreadText(values, unit)}`;
  if (isSteady(values)) return ok(`${gives} in each of ${values.length} runs, so any gain can be seen`);
  const [{ target, better }, gain, figure] = [measure.aim, visibleGain(values), median(values)];
  const share = figure === 0 ? "" : ` (${Number(Math.abs((100 * gain) / figure).toPrecision(2))}%)`;
  const detail = `${gives}. Its noise hides gains below about ${figureText(Number(gain.toPrecision(2)), unit)}${share}. A gain takes ${formatDuration(RUNS_OF_AN_ATTEMPT * eachMs)} or more to show`;
  const wanted = target && (figure - target.value * (target.relative ? figure : 1)) * (better === "lower" ? 1 : -1);
  return wanted && wanted > 0 && wanted < gain
    ? warn(
        `${detail}, and the target is closer than that`,
        "Have it do more work in each run, or use a quieter machine.",
      )
    : ok(detail);
}

/** Runs each measure several times, where and as a run would. */
export async function exerciseMeasures(contract: Contract, signal: AbortSignal): Promise<Item[]> {
  if (measuresOf(contract).length === 0) return [];
  try {
    return (await sampleMeasures(contract, signal)).map(([subject, { own, unit, durationMs, failure }]) =>
      failure
        ? // What it lacks may be the work of a criterion that it needs.
          (subject.criterion.needs.length > 0 ? warn : fail)(
            `${nameOf(subject.measure)} ${clip(plain(failure.text), 600)}`,
            HOW_TO_READ,
          )
        : noiseItem(subject, own, unit, durationMs / own.length),
    );
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Refusal || error instanceof Halt) return [fail(error.message)];
    throw error;
  }
}
