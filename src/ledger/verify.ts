import { existsSync, readFileSync } from "node:fs";
import { Refusal } from "../system/errors.ts";
import type { Paths } from "../system/loop-paths.ts";
import type { LedgerEvent } from "./events.ts";
import { eventsOf, ledgerFile, mirrorFile, sizeOf } from "./read.ts";
import { Store } from "./store.ts";

export interface Integrity {
  intact: boolean;
  events: number;
  problem?: string;
}

/** The last event of `file`, and whether bytes follow it. */
function walk(file: string): { last: LedgerEvent | undefined; torn: boolean } {
  let last: LedgerEvent | undefined;
  let size = 0;
  for (last of eventsOf(file)) size += Buffer.byteLength(JSON.stringify(last)) + 1;
  return { last, torn: sizeOf(file) > size };
}

function compare(paths: Paths): Integrity {
  const file = ledgerFile(paths);
  const [ledger, mirror] = [walk(file), walk(mirrorFile(paths))];
  const events = ledger.last?.seq ?? 0;
  const broken = (problem: string): Integrity => ({ intact: false, events, problem });
  if (ledger.torn && !mirror.torn) return broken(`${file}:${events + 1}: The last line is not whole.`);
  if (!mirror.last || ledger.last?.hash === mirror.last.hash) return { intact: true, events };
  if (mirror.torn && ledger.last?.prev === mirror.last.hash) return { intact: true, events };
  if (!existsSync(file)) return broken(`${file} is gone.`);
  return broken(`${file} has ${events} events that differ from the ${mirror.last.seq} in its mirror.`);
}

/** Checks the chain of hashes, and that the ledger ends where its mirror does. Repairs nothing. */
export function verifyLedger(paths: Paths): Integrity {
  try {
    return existsSync(mirrorFile(paths)) ? new Store(paths).locked(() => compare(paths)) : compare(paths);
  } catch (error) {
    if (error instanceof Refusal) return { intact: false, events: 0, problem: error.message.split("\n")[0] };
    throw error;
  }
}

/** What is wrong with the ledger's file, where a mirror is read in its place. */
export function alterationOf(paths: Paths): string | undefined {
  const [file, mirror] = [ledgerFile(paths), mirrorFile(paths)];
  // The usual case takes no lock, so it works in a checkout that cannot be written.
  if (sizeOf(mirror) === 0 || (existsSync(file) && readFileSync(file).equals(readFileSync(mirror)))) return undefined;
  return verifyLedger(paths).intact
    ? undefined
    : `The ledger's file ${existsSync(file) ? "has been altered" : "is gone"}.`;
}
