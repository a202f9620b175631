import { IN_PLACE } from "../support/loop.ts";

/** For `describe.each` and `test.each`: where the maker works, and the contract's settings for that. */
export const ISOLATIONS: [string, { workspace?: { isolation: string } }][] = [
  ["in a copy", {}],
  ["in place", IN_PLACE],
];

/** The files that the loop's branch changes, followed by whatever is uncommitted in the checkout. */
export const changed = (loop): string => loop.sh("git diff --name-only main proofloop/loop; git status --porcelain");

/** The number of commits on the loop's branch. */
export const commits = (loop): number => Number(loop.sh("git rev-list --count main..proofloop/loop"));
