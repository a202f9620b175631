// Runs commands in one of the loop's folders, each with a log and a deadline.

import { relative } from "node:path";
import type { CommandSpec } from "../system/command.ts";
import { formatCommand } from "../system/command.ts";
import { withSlashes } from "../system/files.ts";
import { BoundedLog } from "../system/log.ts";
import { isBelow } from "../system/paths.ts";
import type { Redact } from "../system/secrets.ts";
import { relocatedCommand } from "../workspace/copies/relocate.ts";
import type { Folder } from "../workspace/folder.ts";
import type { Proven, ProveOptions } from "./prove.ts";
import { prove } from "./prove.ts";

export interface Logged
  extends Partial<
    Pick<ProveOptions, "times" | "noise" | "mustPass" | "env" | "sandbox" | "expectSummary" | "onMask" | "exitOnly">
  > {
  logFile: string;
  redact: Redact;
  timeoutMs: number;
  signal: AbortSignal;
}

export async function runLogged(
  command: CommandSpec,
  cwd: string,
  { logFile, redact, ...options }: Logged,
): Promise<Proven> {
  const log = new BoundedLog(logFile, redact);
  const result = await prove(command, { cwd, log, times: 1, ...options });
  log.close();
  return result;
}

/** A command that names the user's checkout gets the folder in its place. */
export async function runIn(folder: Folder, command: CommandSpec, options: Logged): Promise<Proven> {
  const [env, sandbox] = [{ ...folder.env, ...options.env }, folder.sandbox({ kind: "check" })];
  const result = await folder.exposed(() =>
    runLogged(relocatedCommand(command, folder.relocate), folder.directory, { ...options, env, sandbox }),
  );
  return { ...result, command: formatCommand(command) };
}

/** A run of a check, and the trees before and after it. */
export interface Measured extends Proven {
  from: string;
  to: string;
}

export async function measureIn(folder: Folder, command: CommandSpec, options: Logged): Promise<Measured> {
  const from = await folder.disk.latest();
  const result = await runIn(folder, command, options);
  return { ...result, from, to: await folder.disk.snapshot() };
}

/** A file's path from the top of `root`, or undefined if it lies outside. */
export const pathIn = (root: string, file: string): string | undefined =>
  isBelow(root, file) ? withSlashes(relative(root, file)) : undefined;
