// Windows has no process groups. A job object holds a child and all that it starts, whichever of their parents are gone.
import { type ChildProcess, type SpawnOptions, spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { spawn } from "cross-spawn";

const BASIC_ACCOUNTING = { kind: 1, bytes: 48, activeProcessesAt: 40 };
const EXTENDED_LIMITS = { kind: 9, bytes: 144, flagsAt: 16 };
/** The system closes the job's handle however this process dies. */
const KILL_ON_JOB_CLOSE = 0x2000;
const SET_QUOTA_AND_TERMINATE = 0x101;
const PATIENCE_MS = 10_000;

const CALLS = {
  CreateJobObjectW: { args: ["ptr", "ptr"], returns: "ptr" },
  SetInformationJobObject: { args: ["ptr", "i32", "ptr", "u32"], returns: "i32" },
  QueryInformationJobObject: { args: ["ptr", "i32", "ptr", "u32", "ptr"], returns: "i32" },
  OpenProcess: { args: ["u32", "i32", "u32"], returns: "ptr" },
  AssignProcessToJobObject: { args: ["ptr", "ptr"], returns: "i32" },
  TerminateJobObject: { args: ["ptr", "u32"], returns: "i32" },
  CloseHandle: { args: ["ptr"], returns: "i32" },
} as const;

const system = process.versions.bun ? (await import("bun:ffi")).dlopen("kernel32.dll", CALLS).symbols : undefined;

/** Puts a process in a new job. Returns how to end that job, unless the runtime or the system allows none. */
function confine(pid: number): (() => Promise<void>) | undefined {
  const job = system?.CreateJobObjectW(null, null);
  if (!system || !job) return undefined;
  const limits = Buffer.alloc(EXTENDED_LIMITS.bytes);
  limits.writeUInt32LE(KILL_ON_JOB_CLOSE, EXTENDED_LIMITS.flagsAt);
  system.SetInformationJobObject(job, EXTENDED_LIMITS.kind, limits, limits.length);
  const member = system.OpenProcess(SET_QUOTA_AND_TERMINATE, 0, pid);
  const confined = system.AssignProcessToJobObject(job, member);
  system.CloseHandle(member);
  if (!confined) return void system.CloseHandle(job);

  const hasMembers = (): boolean => {
    const account = Buffer.alloc(BASIC_ACCOUNTING.bytes);
    system.QueryInformationJobObject(job, BASIC_ACCOUNTING.kind, account, account.length, null);
    return account.readUInt32LE(BASIC_ACCOUNTING.activeProcessesAt) > 0;
  };
  return async () => {
    system.TerminateJobObject(job, 1);
    // Until a process is gone, the files that it has open cannot be replaced.
    for (const asked = performance.now(); hasMembers() && performance.now() - asked < PATIENCE_MS; ) await sleep(5);
    system.CloseHandle(job);
  };
}

/** Misses orphans. The root's id is free for another process once the root has exited. */
function endTree({ pid, exitCode, signalCode }: ChildProcess): void {
  if (exitCode === null && signalCode === null) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
}

const endings = new Map<number, () => Promise<void> | void>();

/** Starts a program, a batch file or a script with a `#!` line. */
export function spawnInJob(program: string, args: string[], options: SpawnOptions): ChildProcess {
  const child = spawn(program, args, { ...options, windowsHide: true });
  if (child.pid) endings.set(child.pid, confine(child.pid) ?? (() => endTree(child)));
  return child;
}

/** Ends the child `leader` of `spawnInJob` and its descendants. Windows has no way to ask them first. */
export async function endJob(leader: number): Promise<void> {
  const end = endings.get(leader);
  endings.delete(leader);
  await end?.();
}
