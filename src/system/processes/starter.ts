// What the program that started this one means for signals: nohup, or npm and npx.
import { readFileSync } from "node:fs";
import { constants } from "node:os";

const POLL_MS = 200;
const ECHO_MS = 500;

/** A field of Linux's account of a process. Undefined elsewhere, and once the process is gone. */
function statusField(pid: number | "self", name: string): string | undefined {
  try {
    return new RegExp(`^${name}:\\s*(.*)$`, "m").exec(readFileSync(`/proc/${pid}/status`, "latin1"))?.[1];
  } catch {
    return undefined;
  }
}

/** Whether `signal` is ignored, as SIGHUP is under nohup. Listening for it would undo that. */
export const ignores = (signal: NodeJS.Signals): boolean =>
  ((BigInt(`0x${statusField("self", "SigIgn") ?? 0}`) >> BigInt(constants.signals[signal] - 1)) & 1n) === 1n;

/** Tells one Ctrl-C from two. npm passes the signal on to a child that had it from the terminal already. */
export function echoFilter(env: NodeJS.ProcessEnv): (signal: NodeJS.Signals, atMs: number) => boolean {
  let last = Number.NEGATIVE_INFINITY;
  return (signal, atMs) => {
    if (signal !== "SIGINT" || !env.npm_lifecycle_event) return false;
    if (atMs - last < ECHO_MS) return true;
    last = atMs;
    return false;
  };
}

/** npx starts a shell, which may stay in between, and neither takes this process along when it dies. */
function npxLine(): string {
  const parent = process.ppid;
  return statusField(parent, "Name") === "sh" ? `${parent} ${statusField(parent, "PPid")}` : `${parent}`;
}

/** Calls `handler` if `npx proofloop` started this process and has died. Returns the undo. */
export function onNpxGone(handler: () => void): () => void {
  const { npm_lifecycle_event: event, npm_lifecycle_script: script = "" } = process.env;
  if (event !== "npx" || !/^["']?proofloop["']?$/.test(script)) return () => {};
  const line = npxLine();
  const timer = setInterval(() => {
    if (npxLine() === line) return;
    clearInterval(timer);
    handler();
  }, POLL_MS).unref();
  return () => clearInterval(timer);
}
