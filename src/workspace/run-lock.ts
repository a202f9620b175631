import { join } from "node:path";
import { Refusal } from "../system/errors.ts";
import { type Lock, tryLock } from "../system/lock.ts";
import type { Paths } from "../system/loop-paths.ts";

/** Someone else has the loop: another run, or another clone. */
export const BUSY_EXIT = 13;
// Long enough to outlast a look by `isRunning`, and for one of several contenders to win.
const WAIT_MS = 300;

const loopLock = (paths: Paths): string => join(paths.vault, "run.lock");

/** Takes the loop's lock and, if the run works in the user's checkout, the lock that all loops there share. */
export function lockRun(paths: Paths, inCheckout: boolean): Lock {
  const own = tryLock(loopLock(paths), WAIT_MS);
  if (!own)
    throw new Refusal(
      "Another run of this loop holds the lock.",
      "See `proofloop status`, or end it with `proofloop stop`.",
      BUSY_EXIT,
    );
  if (!inCheckout) return own;
  const checkout = tryLock(join(paths.vault, "..", "checkout.lock"), WAIT_MS);
  if (checkout) return { release: () => [checkout, own].map((lock) => lock.release()) };
  own.release();
  throw new Refusal(
    "Another loop is running in this checkout.",
    "Wait for it, or set `workspace: { isolation: worktree }`.",
    BUSY_EXIT,
  );
}

export function isRunning(paths: Paths): boolean {
  const lock = tryLock(loopLock(paths));
  lock?.release();
  return !lock;
}
