import { setTimeout as sleep } from "node:timers/promises";
import { WINDOWS } from "../runtime.ts";
import { awakeMs, onSuspension } from "./suspension.ts";
import type { Entry, Lineage } from "./table.ts";
import { commandOf, processTable } from "./table.ts";

/** Every supervised process inherits this variable, so that a daemon is still known after its parents are gone. */
export const MARK_VARIABLE = "PROOFLOOP_LINEAGE";
const GRACE_MS = 5000;
const STOP_ROUNDS = 20;
const COMMANDS_NAMED = 5;

type Member = Pick<Entry, "pid" | "parent">;

/** The roots in `table`, and all that descend from them. */
function withOffspring<Row extends Member>(table: Row[], isRoot: (row: Row) => boolean): Set<Row> {
  const children = Map.groupBy(table, (row) => row.parent);
  const found = new Set(table.filter(isRoot));
  for (const row of found) for (const child of children.get(row.pid) ?? []) found.add(child);
  return found;
}

/** The live processes of `lineage`. Each is added to `known`, and is found again even if it loses every other tie. */
export function findDescendants(lineage: Lineage, known: Set<string>): Member[] {
  if (WINDOWS) return [];
  let table: Entry[];
  try {
    table = processTable(lineage);
  } catch {
    // Without /proc or ps, the process group is all that can be reached.
    return lineage.leader && send(-lineage.leader, 0) ? [{ pid: -lineage.leader, parent: 0 }] : [];
  }
  const found = withOffspring(
    table,
    ({ marked, groups, identity }) => marked || known.has(identity) || groups.includes(lineage.leader ?? -1),
  );
  for (const { identity } of found) known.add(identity);
  return [...found].filter(({ pid }) => pid !== process.pid);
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
        for (const { pid } of findDescendants(lineage, known)) if (send(pid, "SIGSTOP")) stopped.add(pid);
      }
    },
    after() {
      // Children first, so that no shell finds its job stopped.
      for (const { pid } of findDescendants(lineage, known).reverse()) send(pid, "SIGCONT");
      stopped.clear();
    },
  });
}

/** The commands of the first few that no other among them started. */
function commandsOf(alive: Member[]): string[] {
  const ids = new Set(alive.map(({ pid }) => pid));
  const eldest = alive.filter(({ parent }) => !ids.has(parent)).slice(0, COMMANDS_NAMED);
  return [...new Set(eldest.flatMap(({ pid }) => commandOf(pid) || []))];
}

/** Sends every descendant SIGTERM and, to those still there after five seconds, SIGKILL. Returns some of their commands. */
export async function endDescendants(lineage: Lineage, known = new Set<string>()): Promise<string[]> {
  if (WINDOWS && lineage.leader) await (await import("./windows-jobs.ts")).endJob(lineage.leader);
  const asked = new Set<number>();
  const ask = (pid: number): void => {
    asked.add(pid);
    // A process that is stopped handles no signal.
    if (send(pid, "SIGTERM")) send(pid, "SIGCONT");
  };
  const started = awakeMs();
  let commands: string[] | undefined;
  for (let pause = 2; ; pause = Math.min(2 * pause, 100)) {
    const alive = findDescendants(lineage, known);
    const waited = awakeMs() - started;
    commands ??= commandsOf(alive);
    if (alive.length === 0 || waited > 2 * GRACE_MS) return commands;
    // What a process starts once it has been asked is its clean-up, and is left alone for as long as that process lives.
    const ending = withOffspring(alive, ({ pid }) => asked.has(pid));
    for (const member of alive) {
      if (waited > GRACE_MS) send(member.pid, "SIGKILL");
      else if (!ending.has(member)) ask(member.pid);
    }
    await sleep(pause);
  }
}
