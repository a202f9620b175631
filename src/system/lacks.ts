import { existsSync } from "node:fs";
import { codeOf, messageOf } from "./errors.ts";

/** What a bare container lacks, if that explains an error. */
export function lackOfSystem(error: unknown): string | undefined {
  if (codeOf(error) === undefined) return undefined;
  if (process.platform === "linux" && !existsSync("/proc/self")) return "Proofloop needs /proc. Mount it.";
  return messageOf(error).includes("os_homedir")
    ? "This user has no home folder. Set HOME to a folder that Proofloop may write."
    : undefined;
}
