// Measures two trees by turns. Both use the proof folder, since a folder's path and layout can move a figure too.

import { join } from "node:path";
import type { Measure } from "../../contract/measure.ts";
import type { Criterion } from "../../contract/schema.ts";
import type { Series } from "../../ledger/series.ts";
import { inUnit } from "../../measure/read.ts";
import type { Rounds } from "../../measure/rule.ts";
import { goesFirst } from "../../measure/rule.ts";
import type { MeasureOptions, MeasureRun } from "../../measure/run.ts";
import { failureText, runMeasureIn } from "../../measure/run.ts";
import { PROVE_EXIT } from "../../prove/prove.ts";
import { formatCommand } from "../../system/command.ts";
import { BoundedLog } from "../../system/log.ts";

import { Halt } from "../halt.ts";
import { doing, logName } from "../journal.ts";
import type { Prover } from "../proving/candidate.ts";
import { requireSetUp } from "../proving/candidate.ts";

export interface Subject {
  id: string;
  measure: Measure;
  series?: Series;
  /** What a `count` finds in these files is left out. */
  except?: string[];
}

export type Numbered = Subject & { criterion: Criterion };

type Side = "own" | "other";

export interface Turns extends Rounds {
  unit?: string;
  /** The rule's. False if a side gave no figure. */
  answer: boolean;
  /** `text` follows the measure's name. */
  failure?: { side: Side; text: string };
  /** The end of the last output on `own`. */
  excerpt: string;
  durationMs: number;
  log: string;
}

/** Each run starts from clean files with that tree's dependencies, so that nothing which one leaves helps or harms the next. */
export async function runOn(
  { contract, journal, folder }: Prover,
  tree: string,
  measure: Measure,
  options: Pick<MeasureOptions, "log" | "env" | "except">,
): Promise<MeasureRun> {
  const failure = await folder.show(tree);
  journal.signal.throwIfAborted();
  requireSetUp(failure);
  const run = await runMeasureIn(folder, measure, {
    timeoutMs: contract.budget.checkTime,
    signal: journal.signal,
    ...options,
  });
  journal.signal.throwIfAborted();
  if (run.code === PROVE_EXIT.stopped)
    throw new Halt("stopped", `The measure \`${formatCommand(measure.command)}\` exited 250.`);
  return { ...run, excerpt: journal.ledger.redact(run.excerpt) };
}

/** Goes on until `rule` answers, or a side gives no figure. Without `other`, one tree is measured alone. */
export async function byTurns(
  prover: Prover,
  { id, measure, series, except }: Subject,
  trees: { own: string; other?: string },
  rule: (rounds: Rounds) => boolean | undefined,
): Promise<Turns> {
  const { journal } = prover;
  const turns: Turns = {
    own: [],
    other: [],
    steady: measure.figure !== "time" && (series?.steady ?? true),
    unit: measure.aim.target?.unit ?? series?.unit,
    answer: false,
    excerpt: "",
    durationMs: 0,
    log: logName(journal, `measure-${id}`),
  };
  const log = new BoundedLog(join(journal.paths.home, turns.log), journal.ledger.redact);
  using held = new DisposableStack();
  held.defer(() => log.close());
  let hasUnit = !!series || !!turns.unit;

  const take = async (side: Side, tree: string): Promise<string | undefined> => {
    log.line(`--- run ${turns[side].length + 1} on the tree ${tree.slice(0, 12)}`);
    const { reading, excerpt, durationMs } = await runOn(prover, tree, measure, { log, except });
    turns.durationMs += durationMs;
    if (side === "own") turns.excerpt = excerpt;
    if ("fault" in reading) return failureText(reading, excerpt);
    if (!hasUnit) [turns.unit, hasUnit] = [reading.unit, true];
    const value = inUnit(reading, turns.unit);
    if (typeof value !== "number") return failureText(value, excerpt);
    turns[side].push(value);
    return undefined;
  };

  for (let round = 0; ; round++) {
    using _step = doing(journal, `measuring ${id}, round ${round + 1}`);
    for (const side of goesFirst(round) ? (["other", "own"] as const) : (["own", "other"] as const)) {
      const tree = trees[side];
      // The other side has given figures before, so one failure of it is taken for a mishap.
      const first = tree && (await take(side, tree));
      const text = first && side === "other" ? await take(side, tree) : first;
      if (text) return { ...turns, failure: { side, text } };
    }
    const answer = rule(turns);
    if (answer !== undefined) return { ...turns, answer };
  }
}
