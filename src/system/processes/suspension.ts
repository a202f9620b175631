// Ctrl-Z, and a clock that stands still for it.
import { WINDOWS } from "../runtime.ts";
import { ignores } from "./starter.ts";

interface Sleeper {
  /** This process is about to stop. */
  before(): void;
  /** It goes on, or the system has declined to stop it. */
  after(): void;
}

/** Deno acts on a signal a moment later, and a handler that is back by then would get it again. */
const SETTLE_MS = 50;

const sleepers = new Set<Sleeper>();
let [listening, sleptMs] = [false, 0];
let asleepSince: number | undefined;
let suspendable: boolean | undefined;

/** Like `performance.now()`, without the time that this process was suspended. */
export const awakeMs = (): number => (asleepSince ?? performance.now()) - sleptMs;

function listen(): void {
  suspendable ??= !WINDOWS && !ignores("SIGTSTP");
  const wanted = suspendable && sleepers.size > 0 && asleepSince === undefined;
  if (wanted !== listening) process[wanted ? "on" : "off"]("SIGTSTP", suspend);
  listening = wanted;
}

function suspend(): void {
  const since = performance.now();
  const asleep = [...sleepers];
  for (const sleeper of asleep) sleeper.before();
  asleepSince = since;
  listen();
  process.kill(process.pid, "SIGTSTP");
  // No SIGCONT comes if the system discards the signal, as it does where no shell could continue the job.
  setTimeout(() => {
    [sleptMs, asleepSince] = [sleptMs + performance.now() - since, undefined];
    listen();
    for (const sleeper of asleep) if (sleepers.has(sleeper)) sleeper.after();
  }, SETTLE_MS);
}

/** Has `sleeper` told of each suspension. Returns the undo. */
export function onSuspension(sleeper: Sleeper): () => void {
  sleepers.add(sleeper);
  listen();
  return () => {
    sleepers.delete(sleeper);
    listen();
  };
}

export interface Deadline {
  /** Starts the time again. */
  refresh(): void;
  clear(): void;
}

/** Calls `action` once this process has been awake for `ms`. */
export function after(ms: number, action: () => void): Deadline {
  let due = awakeMs() + ms;
  let timer: ReturnType<typeof setTimeout>;
  function wait(): void {
    // A timer of more than 24 days fires at once.
    timer = setTimeout(() => (awakeMs() >= due ? action() : wait()), Math.min(due - awakeMs() + 1, 2 ** 31 - 1));
  }
  wait();
  return {
    refresh() {
      due = awakeMs() + ms;
    },
    clear: () => clearTimeout(timer),
  };
}
