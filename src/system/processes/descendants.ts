import { setTimeout as sleep } from "node:timers/promises";
import { WINDOWS } from "../runtime.ts";
import { awakeMs, onSuspension } from "./suspension.ts";
import type { Entry, Lineage } from "./table.ts";
import { processTable } from "./table.ts";

/** Every supervised process inherits this variable, so that a daemon is still known after its parents are gone. */
export const MARK_VARIABLE = "PROOFLOOP_LINEAGE";
const GRACE_MS = 5000;
const STOP_ROUNDS = 20;

/** The live processes of `lineage`. Each is added to `known`, and is found again even if it loses every other tie. */
export function findDescendants(lineage: Lineage, known: Set<string>): number[] {
  if (WINDOWS) return [];
  let table: Entry[];
  try {
    table = processTable(lineage);
  } catch {
    // Without /proc or ps, the process group is all that can be reached.
    return lineage.leader && send(-lineage.leader, 0) ? [-lineage.leader] : [];
  }
  const children = Map.groupBy(table, (entry) => entry.parent);
  const found = new Set(
    table.filter(
      ({ marked, groups, identity }) => marked || known.has(identity) || groups.includes(lineage.leader ?? -1),
    ),
  );
  for (const entry of found) {
    known.add(entry.identity);
    for (const child of children.get(entry.pid) ?? []) found.add(child);
  }
  return [...found].map((entry) => entry.pid).filter((pid) => pid !== process.pid);
}

function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** Has the descendants stop and go on with this process, since no terminal's key reaches them. Returns the undo. */
export function shareSuspension(lineage: Lineage, known: Set<string>): () => void {
  const stopped = new Set<number>();
  return onSuspension({
    before() {
      // One that is not stopped yet may start another.
      for (let round = 0, count = -1; round < STOP_ROUNDS && count < stopped.size; round++) {
        count = stopped.size;
        for (const pid of findDescendants(lineage, known)) if (send(pid, "SIGSTOP")) stopped.add(pid);
      }
    },
    after() {
      // Children first, so that no shell finds its job stopped.
      for (const pid of findDescendants(lineage, known).reverse()) send(pid, "SIGCONT");
      stopped.clear();
    },
  });
}

/** Sends every descendant SIGTERM and, to those still there after five seconds, SIGKILL. */
export async function endDescendants(lineage: Lineage, known = new Set<string>()): Promise<void> {
  if (WINDOWS && lineage.leader) await (await import("./windows-jobs.ts")).endJob(lineage.leader);
  const asked = new Set<number>();
  const started = awakeMs();
  for (let pause = 2; ; pause = Math.min(2 * pause, 100)) {
    const alive = findDescendants(lineage, known);
    const waited = awakeMs() - started;
    if (alive.length === 0 || waited > 2 * GRACE_MS) return;
    for (const pid of alive) {
      if (waited > GRACE_MS) send(pid, "SIGKILL");
      // A process that is stopped handles no signal.
      else if (!asked.has(pid) && send(pid, "SIGTERM")) send(pid, "SIGCONT");
      asked.add(pid);
    }
    await sleep(pause);
  }
}
