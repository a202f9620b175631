import { join } from "node:path";
import { Refusal } from "../system/errors.ts";
import { type Lock, tryLock } from "../system/lock.ts";
import type { Places } from "../system/places.ts";

/** Someone else has the loop: another run, or another clone. */
export const BUSY_EXIT = 13;
// Long enough to outlast a look by `isRunning`, and for one of several contenders to win.
const WAIT_MS = 300;

const loopLock = (places: Places): string => join(places.vault, "run.lock");

/** Takes the loop's lock and, if the run works in the user's checkout, the lock that all loops there share. */
export function lockRun(places: Places, inCheckout: boolean): Lock {
  const own = tryLock(loopLock(places), WAIT_MS);
  if (!own)
    throw new Refusal(
      "Another run of this loop holds the lock.",
      "See `proofloop status`, or end it with `proofloop stop`.",
      BUSY_EXIT,
    );
  if (!inCheckout) return own;
  const checkout = tryLock(join(places.vault, "..", "checkout.lock"), WAIT_MS);
  if (checkout) return { release: () => [checkout, own].map((lock) => lock.release()) };
  own.release();
  throw new Refusal(
    "Another loop is running in this checkout.",
    "Wait for it, or set `workspace: { isolation: worktree }`.",
    BUSY_EXIT,
  );
}

export function isRunning(places: Places): boolean {
  const lock = tryLock(loopLock(places));
  lock?.release();
  return !lock;
}
