import { constants, homedir } from "node:os";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { echoFilter, ignores, onNpxGone } from "./starter.ts";

export const VERSION: string = manifest.version;
export const WINDOWS: boolean = process.platform === "win32";

export const HAS_RUN_BIT: boolean = !WINDOWS;

export type Env = Record<string, string | undefined>;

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

/** The user's own folder for state that must outlive anything done inside a project. */
export function userStateFolder(): string {
  const base = WINDOWS ? process.env.LOCALAPPDATA : process.env.XDG_STATE_HOME;
  return join(base || join(homedir(), ".local", "state"), "proofloop");
}

/** The user's own folder for settings that no project may decide. */
export function userConfigFolder(): string {
  const base = WINDOWS ? process.env.APPDATA : process.env.XDG_CONFIG_HOME;
  return join(base || join(homedir(), ".config"), "proofloop");
}

/** Where desktop programs keep their settings, and where command-line programs do on every system. */
export function settingsFolders(): { desktop: string; xdg: string } {
  const xdg = process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
  if (process.platform === "darwin") return { desktop: join(homedir(), "Library", "Application Support"), xdg };
  return { desktop: (WINDOWS && process.env.APPDATA) || xdg, xdg };
}

/** The exit code by which a shell reports death by `signal`. */
export const exitOfSignal = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

/** Calls `handler` in place of dying on Ctrl-C, a termination request or a closed terminal. Returns the undo. */
export function onTermination(handler: (signal: NodeJS.Signals) => void): () => void {
  const signals: NodeJS.Signals[] = WINDOWS ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM"];
  if (!WINDOWS && !ignores("SIGHUP")) signals.push("SIGHUP");
  const isEcho = echoFilter(process.env);
  const listeners = signals.map(
    (signal) => [signal, () => isEcho(signal, performance.now()) || handler(signal)] as const,
  );
  const forgetNpx = onNpxGone(() => handler("SIGHUP"));
  for (const [signal, listener] of listeners) process.on(signal, listener);
  return () => {
    forgetNpx();
    for (const [signal, listener] of listeners) process.off(signal, listener);
  };
}

const BYTES_PER_COLLECTION = 2_000_000;
let streamed = 0;

/** Counts bytes that have passed through. Left to itself, Bun lets a flood of output double this process's memory. */
export function paceGarbage(bytes: number): void {
  streamed += bytes;
  if (streamed < BYTES_PER_COLLECTION || typeof Bun === "undefined") return;
  streamed = 0;
  Bun.gc(true);
}
