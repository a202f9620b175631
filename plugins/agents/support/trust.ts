// Agents trust a project by its path, so a copy of a trusted checkout is a stranger to them, and they ignore its
// settings. An adapter passes the user's trust on for one call. It grants none of its own, and saves none.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { AgentRequest } from "proofloop/sdk";
import * as v from "valibot";

export const homeOf = (env: AgentRequest["env"]): string => env.HOME || homedir();

/** The top of the repository that holds `folder`, or else `folder` itself. */
export function repositoryOf(folder: string): string {
  for (let above = folder; ; above = dirname(above)) {
    if (existsSync(join(above, ".git"))) return above;
    if (above === dirname(above)) return folder;
  }
}

/** A file that is missing or broken gives no trust. The agent reports a broken one by itself. */
export function readSettings<Settings>(
  file: string,
  parse: (text: string) => unknown,
  shape: v.GenericSchema<unknown, Settings>,
): Settings | undefined {
  try {
    return v.parse(shape, parse(readFileSync(file, "utf8")));
  } catch {
    return undefined;
  }
}
