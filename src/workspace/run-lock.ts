import { join } from "node:path";
import { Refusal } from "../system/errors.ts";
import { type Lock, tryLock } from "../system/lock.ts";
import type { Paths } from "../system/loop-paths.ts";

/** Someone else has the loop: another run, or another clone. */
export const BUSY_EXIT = 13;
// Long enough to outlast a look by `isRunning`, and for one of several contenders to win.
const WAIT_MS = 300;

const loopLock = (paths: Pick<Paths, "vault">): string => join(paths.vault, "run.lock");

export function lockRun(paths: Pick<Paths, "vault">): Lock {
  const lock = tryLock(loopLock(paths), WAIT_MS);
  if (lock) return lock;
  throw new Refusal(
    "Another run of this loop holds the lock.",
    "See `proofloop status`, or end it with `proofloop stop`.",
    BUSY_EXIT,
  );
}

/** The lock that all loops share which work in the user's own folder. */
export function lockCheckout(paths: Paths): Lock {
  const lock = tryLock(join(paths.vault, "..", "checkout.lock"), WAIT_MS);
  if (lock) return lock;
  throw new Refusal(
    "Another loop is running in this checkout.",
    "Wait for it, or set `workspace: { isolation: worktree }`.",
    BUSY_EXIT,
  );
}

export function isRunning(paths: Pick<Paths, "vault">): boolean {
  const lock = tryLock(loopLock(paths));
  lock?.release();
  return !lock;
}
