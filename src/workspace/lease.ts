// Which clone may advance a campaign whose ledger travels between machines.
import { join } from "node:path";
import * as v from "valibot";
import { Refusal } from "../system/errors.ts";
import { readTextIfPresent, writeWhole } from "../system/files.ts";
import type { Paths } from "../system/loop-paths.ts";
import { BUSY_EXIT } from "./run-lock.ts";

const Lease = v.object({
  /** The clone that may run, and until when. */
  holder: v.optional(v.string()),
  until: v.optional(v.number()),
  /** The loop's branch. */
  tip: v.optional(v.string()),
});
export type Lease = v.InferOutput<typeof Lease>;

export const parseLease = (text: string): Lease => v.parse(Lease, JSON.parse(text));

const leaseFile = (paths: Paths): string => join(paths.vault, "lease.json");

/** The lease as this clone last left it. Undefined if its ledger has never travelled. */
export function ownLease(paths: Paths): Lease | undefined {
  const text = readTextIfPresent(leaseFile(paths));
  return text === undefined ? undefined : parseLease(text);
}

export const saveLease = (paths: Paths, lease: Lease): void => writeWhole(leaseFile(paths), JSON.stringify(lease));

export const isHeld = ({ holder, until = 0 }: Lease): boolean => holder !== undefined && until > Date.now();

export function requireLease(paths: Paths): void {
  const lease = ownLease(paths);
  if (!lease || isHeld(lease)) return;
  throw new Refusal(
    "This campaign travels between machines, and this clone does not hold it.",
    "Take it with `proofloop ledger pull`.",
    BUSY_EXIT,
  );
}
