// The panel below a run's log, as a pure function of the moment and the terminal's size.

import type { State } from "../../ledger/state.ts";
import { criteriaLines } from "./criteria.ts";
import { gaugeLines } from "./gauges.ts";
import { clock, type Moment, spentSoFar, type Task, tasksOf } from "./now.ts";
import { fit, type Line, widthOf } from "./paint.ts";

export interface Size {
  columns: number;
  rows: number;
}

const WIDEST = 110;
const TALLEST = 18;
/** From this width on, an agent's activity stands beside its name, and not below. */
const ROOMY = 72;

function titleOf({ campaign }: State): string {
  if (!campaign || campaign.met) return "Starting";
  const { open, crew, iterations, terms } = campaign;
  if (!open && crew?.lanes.length) return `A crew of ${crew.lanes.length}`;
  if (iterations === 0 && campaign.calls > 0) return "Planning";
  return iterations === 0 ? "Baseline" : `Iteration ${open?.iteration ?? iterations} of ${terms.budget.iterations}`;
}

function header(title: string, elapsed: string, columns: number): Line {
  const rule = "─".repeat(Math.max(1, columns - widthOf(title) - elapsed.length - 6));
  return [["─ ", "dim"], [title, "bold"], [` ${rule} `, "dim"], [elapsed], [" ─", "dim"]];
}

function taskLines({ by, agent, criterion, doing = "", elapsedMs }: Task, twoLines: boolean, named: boolean): Line[] {
  const lead: Line = [
    [` ${by.padEnd(8)}`, "cyan"],
    [`${clock(elapsedMs).padStart(3)}  `, "dim"],
  ];
  if (by === "core") return twoLines ? [lead, [[`   ${doing}`]]] : [[...lead, [doing]]];
  const who: Line = [...lead, [named ? `${agent} on ${criterion}  ` : `${criterion}  `, "dim"]];
  return twoLines ? [who, [[`   ${doing}`]]] : [[...who, [doing]]];
}

function allTaskLines(tasks: Task[], columns: number, rows: number): Line[] {
  const roomy = columns >= ROOMY;
  const twoLines = !roomy && tasks.length * 2 <= rows;
  const lines = tasks.flatMap((task) => taskLines(task, twoLines, roomy || (twoLines && columns >= 44)));
  if (lines.length <= rows || rows < 2) return lines.slice(0, rows);
  return [...lines.slice(0, rows - 1), [[`   and ${lines.length - rows + 1} more lanes`, "dim"]]];
}

/** Narrower than the terminal, since its last column wraps, and short enough to leave room for the log. */
export function panelLines(moment: Moment, size: Size): Line[] {
  const { state, now } = moment;
  if (!state.run) return [];
  const columns = Math.min(WIDEST, size.columns - 1);
  const rows = Math.min(TALLEST, size.rows - 2, Math.max(6, Math.floor(size.rows * 0.6)));
  const campaign = state.campaign?.met ? undefined : state.campaign;
  const tasks = allTaskLines(tasksOf(moment), columns, Math.max(1, rows - 4));
  const room = rows - 1 - tasks.length;
  const wanted = Math.min(2, campaign?.terms.criteria.length ?? 0);
  const gauges = campaign
    ? gaugeLines(spentSoFar(campaign, moment), columns, Math.min(room, Math.max(1, room - wanted)))
    : [];
  const criteria = campaign ? criteriaLines(state, columns, room - gauges.length) : [];
  return [header(titleOf(state), clock(now - state.run.started), columns), ...criteria, ...tasks, ...gauges]
    .slice(0, Math.max(0, rows))
    .map((line) => fit(line, columns));
}
