// An event's lines as a terminal shows them: with tones, and wrapped under their label.

import type { LedgerEvent, Reason } from "../../ledger/events.ts";
import { GUTTER } from "../rows.ts";
import { cut, type Line, type Tone, widthOf } from "./paint.ts";

const NARROW = 50;

const ENDINGS: Record<Reason, Tone> = {
  "goal-met": "green",
  "nothing-to-do": "green",
  "needs-human": "cyan",
  budget: "yellow",
  stalled: "yellow",
  stopped: "yellow",
};

function toneOf(event: LedgerEvent): Tone | undefined {
  switch (event.type) {
    case "proof":
      return event.green ? "green" : event.measured?.values.length ? "cyan" : "red";
    case "compared":
      return event.result === "gain" ? "green" : "yellow";
    case "verdict":
      return ({ pass: "green", fail: "red", escalate: "yellow" } as const)[event.verdict];
    case "ruling":
      return event.ruling === "allow" ? "green" : "red";
    case "landed":
    case "hidden-passed":
      return "green";
    case "tests-failed":
      return "red";
    case "plan-refused":
    case "allowed":
    case "escalated":
    case "set-aside":
    case "parked":
    case "land-refused":
    case "verdict-void":
    case "left-out":
    case "contract-edited":
    case "checkout-detached":
    case "waiting":
      return "yellow";
    case "run-ended":
      return ENDINGS[event.reason];
    case "iteration-started":
    case "crew-started":
      return "bold";
    default:
      return undefined;
  }
}

/** Breaks at spaces only, so that a long path or ref can still be copied. */
function wrapped(text: string, first: number, later: number): string[] {
  if (widthOf(text) <= first) return [text];
  const lines: string[][] = [[]];
  let room = first;
  for (const word of text.split(" ")) {
    const width = widthOf(word);
    if (width > room && lines.at(-1)?.length) {
      lines.push([]);
      room = later;
    }
    lines.at(-1)?.push(word);
    room -= width + 1;
  }
  return lines.map((words) => words.join(" "));
}

function rowLines(row: string, event: LedgerEvent, columns: number): Line[] {
  const narrow = columns < NARROW;
  const [label, indent] = [row.slice(0, GUTTER), " ".repeat(narrow ? 4 : GUTTER)];
  const lead = narrow ? `${label.trimEnd()} `.padEnd(indent.length) : label;
  if (event.type === "tool") return [[[indent + cut(row.slice(GUTTER), columns - indent.length), "dim"]]];
  return wrapped(row.slice(GUTTER), columns - lead.length, columns - indent.length).map((text, index) => [
    index === 0 ? [lead, toneOf(event) ?? "dim"] : [indent],
    [text],
  ]);
}

/** `text` is the event in words. A line without a label is left for the terminal to wrap: it may hold a command. */
export function logLines(event: LedgerEvent, text: string, columns: number): Line[] {
  const lines = text.split("\n");
  const headline = lines.findIndex(Boolean);
  const hasRows = text.startsWith("  ");
  return lines.flatMap((line, index): Line[] =>
    hasRows ? rowLines(line, event, columns) : [[[line, index === headline ? toneOf(event) : undefined]]],
  );
}
