import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };

export const VERSION: string = manifest.version;
export const WINDOWS: boolean = process.platform === "win32";

export const HAS_RUN_BIT: boolean = !WINDOWS;

export type Env = Record<string, string | undefined>;

/** `node:util`, loaded at its first use. Importing it would add about 3% to the time of `prove -- true`. */
export const util = (): typeof import("node:util") => process.getBuiltinModule("node:util");

/** The command that starts this program again: the binary, or the runtime and the source. */
export function selfCommand(): string[] {
  if (typeof Bun !== "undefined" && "isStandaloneExecutable" in Bun && Bun.isStandaloneExecutable) {
    return [process.execPath];
  }
  const source = (path: string): string => join(import.meta.dirname, path);
  const flags = process.versions.deno
    ? ["run", "-A"]
    : [
        "--no-env-file",
        "--no-install",
        `--config=${source("../../bunfig.toml")}`,
        `--tsconfig-override=${source("../../tsconfig.json")}`,
      ];
  return [process.execPath, ...flags, source("../main.ts")];
}

const BYTES_PER_COLLECTION = 1_000_000;
/** A collection of young garbage alone takes a small part of the time. */
const BYTES_PER_QUICK_COLLECTION = 2_000_000;
let [young, old] = [0, 0];

/**
 * Counts bytes that have passed through, of which `held` were kept for a while. Left to itself, Bun lets a flood of
 * output double this process's memory.
 */
export function paceGarbage(bytes: number, held: number = bytes): void {
  // Bytes that are kept become lines and events, which leave many times their size as garbage.
  young += Math.max(bytes, 16 * held);
  old += held;
  if (typeof Bun === "undefined" || (old < BYTES_PER_COLLECTION && young < BYTES_PER_QUICK_COLLECTION)) return;
  young = 0;
  if (old < BYTES_PER_COLLECTION)
    return void (process.getBuiltinModule("bun:jsc") as typeof import("bun:jsc")).edenGC();
  old = 0;
  Bun.gc(true);
}
