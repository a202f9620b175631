// A cached result is not a run.

import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Cache, Runner } from "proofloop/sdk";
import { BUILT_IN_READERS } from "../host/runners.ts";
import { regexOf } from "../system/patterns.ts";
import type { Env } from "../system/runtime.ts";
import { withoutEscapes } from "../system/text.ts";
import { findFiles } from "./results/find-files.ts";

const LONGEST_LINE = 1000;
const NAMES_KEPT = 20_000;
const FOLDERS_SEARCHED = 100;

const cachesOf = (outside: Runner[]): Cache[] => [...BUILT_IN_READERS, ...outside].flatMap(({ cache }) => cache ?? []);

/** Whether `cwd` holds one of `marks`, or a folder in it such as `android` holds the first. */
function isMarked(cwd: string, marks: string[]): boolean {
  if (marks.some((name) => existsSync(join(cwd, name)))) return true;
  const folders = readdirSync(cwd, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.slice(0, FOLDERS_SEARCHED).some(({ name }) => existsSync(join(cwd, name, marks[0] ?? "")));
}

/**
 * Prepares one run of a check in `cwd`, and returns `env` with the variables that turn result caches off.
 * `outside` are the plugins' runners that the check starts.
 */
export async function turnCachesOff(cwd: string, env: Env = {}, outside: Runner[] = []): Promise<Env> {
  const result = { ...env };
  for (const { env: variables = {}, separator, stored } of cachesOf(outside)) {
    if (stored && isMarked(cwd, stored.marks))
      for (const file of await findFiles(cwd, stored.files)) rmSync(file, { force: true });
    for (const [name, value] of Object.entries(variables)) {
      const own = separator && (name in result ? result[name] : process.env[name]);
      result[name] = (own ? own + separator : "") + value.replaceAll("{random}", Math.random().toString(36).slice(2));
    }
  }
  return result;
}

/** Notices a result that came from a cache after all, as when a check clears its environment. */
export class ReplayReader {
  replayed = false;
  /** A check may ask twice for the same tests, and have run them the first time. */
  private readonly ran = new Set<string>();

  readonly patterns: RegExp[];

  constructor(outside: Runner[] = []) {
    this.patterns = cachesOf(outside).flatMap(({ reported }) => (reported ? regexOf(reported) : []));
  }

  line(raw: string): void {
    if (this.replayed || raw.length > LONGEST_LINE) return;
    const line = withoutEscapes(raw).trimEnd();
    for (const reported of this.patterns) {
      const { name, cached } = reported.exec(line)?.groups ?? {};
      if (name === undefined) continue;
      if (cached) this.replayed ||= !this.ran.has(name);
      else if (this.ran.size < NAMES_KEPT) this.ran.add(name);
    }
  }
}
