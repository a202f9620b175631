// What people have told the loop, and what it has done beyond a commit. This outlives a campaign's start.
import type { Entry, Payloads } from "./events.ts";

const KEPT = 10;

export interface Operator {
  steering: string[];
  answers: Payloads["answered"][];
  steeringFile: string;
  approved: Set<string>;
  /** How far `land.run` has got, by tree. */
  deliveries: Map<string, "started" | "live">;
  /** The last tree that the loop committed, until a goal is met. */
  committed?: string;
}

export const emptyOperator = (): Operator => ({
  steering: [],
  answers: [],
  steeringFile: "",
  approved: new Set(),
  deliveries: new Map(),
});

export function applyToOperator(operator: Operator, event: Entry): void {
  if (event.type === "steered") operator.steering = [...operator.steering, event.text].slice(-KEPT);
  else if (event.type === "answered") operator.answers = [...operator.answers, event].slice(-KEPT);
  else if (event.type === "steering-file") operator.steeringFile = event.content;
  else if (event.type === "landed") operator.committed = event.tree;
  else if (event.type === "bookkeeping" && operator.committed === event.from) operator.committed = event.tree;
  else if (event.type === "approved") operator.approved.add(event.tree);
  else if (event.type === "delivery-started") operator.deliveries.set(event.tree, "started");
  else if (event.type === "delivery-ended" && event.live) operator.deliveries.set(event.tree, "live");
  else if (event.type === "run-ended" && event.reason === "goal-met")
    Object.assign(operator, { steering: [], answers: [], committed: undefined });
}
