import { Refusal } from "./errors.ts";

/** An older git ignores the settings that Proofloop passes in its environment, or lacks a flag. */
const OLDEST = "2.32";

/** Throws if `banner`, which is what `git --version` prints, names a git that is too old. */
export function requireGitVersion(banner: string): void {
  const version = banner.match(/\d+\.\d+/)?.[0];
  const rank = (text: string): number => text.split(".").reduce((sum, part) => sum * 1000 + Number(part), 0);
  if (version && rank(version) < rank(OLDEST))
    throw new Refusal(`Proofloop needs git ${OLDEST} or later, and this is ${version}.`, "Put a newer git on PATH.");
}
