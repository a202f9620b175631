// How a contract that was edited during a run differs from the one that the run read. Pure.

import { isDeepStrictEqual } from "node:util";
import type { Budget, Contract } from "./schema.ts";

const CAPS = [
  "iterations",
  "time",
  "iterationTime",
  "checkTime",
  "silence",
  "wait",
  "tokens",
  "usd",
  "stall",
  "unreviewed",
] as const;

/** The caps that `now` has lower than `before`, or that only `now` has. */
export function loweredCaps(before: Budget, now: Budget): Partial<Budget> {
  return Object.fromEntries(
    CAPS.flatMap((cap) => ((now[cap] ?? Infinity) < (before[cap] ?? Infinity) ? [[cap, now[cap]]] : [])),
  );
}

/** Whether `now` differs in nothing but lower caps, which can do no harm whoever wrote them. */
export function onlyLowersBudget(before: Contract, now: Contract): boolean {
  const budget = { ...before.budget, ...loweredCaps(before.budget, now.budget) };
  return isDeepStrictEqual({ ...before, budget, hash: "" }, { ...now, hash: "" });
}
