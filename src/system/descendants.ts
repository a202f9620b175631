import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { WINDOWS } from "./runtime.ts";
import { awakeMs, onSuspension } from "./suspension.ts";
import { OFF_TERMINAL } from "./terminal.ts";

/** Every supervised process inherits this variable, so that a daemon is still known after its parents are gone. */
export const MARK_VARIABLE = "PROOFLOOP_LINEAGE";
const GRACE_MS = 5000;
const STOP_ROUNDS = 20;
/** Too short a time for a system to use up every process id. */
const BRIEF_MS = 100;

export interface Lineage {
  /** The child, which leads its own session and process group. Left out once its id may have been reused. */
  leader?: number;
  /** A random text in the environment of the child and its descendants. */
  mark: string;
  /** When the leader was started, by `performance.now()`. */
  started?: number;
}

interface Entry {
  pid: number;
  parent: number;
  groups: number[];
  /** Tells a process from a later one with the same id. */
  identity: string;
  marked: boolean;
}

function readOrEmpty(file: string): string {
  try {
    return readFileSync(file, "latin1");
  } catch {
    return "";
  }
}

const statFields = (pid: number | string): string[] => {
  const stat = readOrEmpty(`/proc/${pid}/stat`);
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
};

/** Ids are handed out in rising order and then start over. Until they do, no descendant has one below the leader's. */
function lowestId({ leader = 0, started = Number.NEGATIVE_INFINITY }: Lineage): number {
  const last = Number(readOrEmpty("/proc/sys/kernel/ns_last_pid"));
  return last >= leader && performance.now() - started < BRIEF_MS ? leader : 0;
}

function linuxTable(lineage: Lineage): Entry[] {
  const { leader, mark } = lineage;
  const [names, lowest] = [readdirSync("/proc"), lowestId(lineage)];
  // Nothing older than this process can descend from a child of it.
  const since = leader ? Number(statFields(process.pid)[19]) : 0;
  return names.flatMap((name): Entry[] => {
    if (!(Number(name) >= lowest)) return [];
    const [state, parent, group, session, ...rest] = statFields(name);
    if (!parent || state === "Z" || Number(rest[15]) < since) return [];
    const marked = readOrEmpty(`/proc/${name}/environ`).includes(mark);
    const groups = [Number(group), Number(session)];
    return [{ pid: Number(name), parent: Number(parent), groups, identity: `${name}@${rest[15]}`, marked }];
  });
}

function psTable({ mark }: Lineage): Entry[] {
  const columns = "pid=,ppid=,pgid=,stat=,lstart=,command=";
  const { stdout, status } = spawnSync("/bin/ps", ["-axEww", "-o", columns], {
    ...OFF_TERMINAL,
    // Fixes the number of words in the start time.
    env: { LC_ALL: "C" },
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (status !== 0) throw new Error("ps gave no list of processes.");
  return stdout.split("\n").flatMap((line): Entry[] => {
    const [pid, parent, group, state, ...rest] = line.trim().split(/\s+/, 9);
    if (!state || state.startsWith("Z")) return [];
    const identity = `${pid}@${rest.join(" ")}`;
    return [
      { pid: Number(pid), parent: Number(parent), groups: [Number(group)], identity, marked: line.includes(mark) },
    ];
  });
}

/** The live processes of `lineage`. Each is added to `known`, and is found again even if it loses every other tie. */
export function findDescendants(lineage: Lineage, known: Set<string>): number[] {
  if (WINDOWS) return [];
  let table: Entry[];
  try {
    table = process.platform === "linux" ? linuxTable(lineage) : psTable(lineage);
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
