// No commit may gain one of the user's secrets. Pure.

import type { Violation } from "../ledger/events.ts";

/** The files in which a secret stands, by content or by name. */
export interface SecretPlaces {
  /** Among those that the attempt changed. */
  now: string[];
  /** In the tree that it started from. */
  before: string[];
}

/**
 * A secret that the starting tree holds is no news, wherever the attempt repeats it. `isPrivate` tells the files that
 * do not count for that, such as `.env` in the snapshot of a folder without git.
 */
export function secretViolations(secrets: SecretPlaces[], isPrivate: (path: string) => boolean): Violation[] {
  const paths = secrets.flatMap(({ now, before }) =>
    before.every(isPrivate) ? now.filter((path) => !before.includes(path)) : [],
  );
  return paths.length > 0 ? [{ rule: "secret", paths: [...new Set(paths)].sort() }] : [];
}
