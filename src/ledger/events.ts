import type { CallPayloads } from "./events/call.ts";
import type { IterationPayloads } from "./events/iteration.ts";
import type { JudgePayloads } from "./events/judge.ts";
import type { MeasurePayloads } from "./events/measure.ts";
import type { MemoryPayloads } from "./events/memory.ts";
import type { OperatorPayloads } from "./events/operator.ts";
import type { PlanningPayloads } from "./events/planning.ts";
import type { ProofPayloads } from "./events/proof.ts";
import type { ReviewPayloads } from "./events/review.ts";
import type { RunPayloads } from "./events/run.ts";

export type * from "./events/iteration.ts";
export type * from "./events/judge.ts";
export type * from "./events/measure.ts";
export type * from "./events/memory.ts";
export type * from "./events/planning.ts";
export type * from "./events/proof.ts";
export type * from "./events/review.ts";
export type * from "./events/run.ts";

export const LEDGER_VERSION = 1;

/** The fields of each type of event. Fields and types may be added; none may be removed or change its meaning. */
export interface Payloads
  extends CallPayloads,
    IterationPayloads,
    JudgePayloads,
    MeasurePayloads,
    MemoryPayloads,
    OperatorPayloads,
    PlanningPayloads,
    ProofPayloads,
    ReviewPayloads,
    RunPayloads {}

export type EventType = keyof Payloads;

/** An event before it is written. */
export type Entry<Type extends EventType = EventType> = { [T in Type]: { type: T } & Payloads[T] }[Type];

interface Envelope {
  v: number;
  seq: number;
  at: string;
  prev: string;
  hash: string;
}

export type LedgerEvent<Type extends EventType = EventType> = Entry<Type> & Envelope;

/** Whether a command other than `run` may write this event. Such an event is never evidence and uses no budget. */
export const isByHand = (event: Entry): boolean =>
  ["note", "learned", "steered", "answered", "approved", "merged"].includes(event.type) ||
  (event.type === "proof" && event.criterion === undefined && event.gate === undefined);
