// The machine's processes, from /proc on Linux and from ps elsewhere.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { OFF_TERMINAL } from "../terminal.ts";
import { hasTag } from "./limit-tag.ts";

/** Too short a time for a system to use up every process id. */
const BRIEF_MS = 100;

export interface Lineage {
  /** The child, which leads its own session and process group. Left out once its id may have been reused. */
  leader?: number;
  /** A random text in the environment of the child and its descendants. */
  mark: string;
  /** A random number among their resource limits. */
  tag?: number;
  /** When the leader was started, by `performance.now()`. */
  started?: number;
}

export interface Entry {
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
  const { leader, mark, tag } = lineage;
  const [names, lowest] = [readdirSync("/proc"), lowestId(lineage)];
  // Nothing older than this process can descend from a child of it.
  const since = leader ? Number(statFields(process.pid)[19]) : 0;
  return names.flatMap((name): Entry[] => {
    if (!(Number(name) >= lowest)) return [];
    const [state, parent, group, session, ...rest] = statFields(name);
    if (!parent || state === "Z" || Number(rest[15]) < since) return [];
    const marked =
      readOrEmpty(`/proc/${name}/environ`).includes(mark) ||
      (!!tag && hasTag(readOrEmpty(`/proc/${name}/limits`), tag));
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

/** Those that could belong to `lineage`. Throws where there is neither /proc nor ps. */
export const processTable = (lineage: Lineage): Entry[] =>
  process.platform === "linux" ? linuxTable(lineage) : psTable(lineage);

/** The name of a process's program, or nothing if it is gone. Its arguments may hold secrets. */
export function commandOf(pid: number): string {
  if (process.platform === "linux") return readOrEmpty(`/proc/${pid}/comm`).trim();
  const { stdout } = spawnSync("/bin/ps", ["-co", "comm=", "-p", `${pid}`], { ...OFF_TERMINAL, encoding: "utf8" });
  return stdout?.trim() ?? "";
}
