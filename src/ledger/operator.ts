// What people have told the loop, and what it has done beyond a commit. This outlives a campaign's start.
import type { Payloads } from "./events.ts";

export interface Operator {
  steering: string[];
  answers: (Payloads["answered"] & { mayQuoteHidden?: true })[];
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
