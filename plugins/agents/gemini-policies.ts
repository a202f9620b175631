import { readdirSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { parse } from "jsonc-parser";
import type { AgentRequest } from "proofloop/sdk";
import * as v from "valibot";
import { homeOf, readSettings } from "./support/trust.ts";

/** On Linux, macOS and Windows. */
const SYSTEM_FOLDERS = ["/etc/gemini-cli", "/Library/Application Support/GeminiCli", "C:\\ProgramData\\gemini-cli"];

function hasPolicies(folder: string): boolean {
  try {
    return isAbsolute(folder) && readdirSync(join(folder, "policies")).some((name) => name.endsWith(".toml"));
  } catch {
    // Gemini CLI, too, takes a folder that it cannot read for an empty one.
    return false;
  }
}

const Settings = v.object({ policyPaths: v.optional(v.array(v.string()), []) });

/**
 * The flags that add the rules in `file` to the user's own. Gemini CLI ignores `--admin-policy` on a machine that has
 * system policies. `--policy` holds there, but takes the place of the user's policies, so those are named again.
 */
export function addingPolicy(file: string, { env }: AgentRequest): string[] {
  const system = SYSTEM_FOLDERS.find(hasPolicies);
  if (!system) return ["--admin-policy", file];
  const home = join(env.GEMINI_CLI_HOME || homeOf(env), ".gemini");
  const settings = [env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(system, "settings.json"), join(home, "settings.json")];
  const named = settings.flatMap((path) => readSettings(path, parse, Settings)?.policyPaths ?? []);
  return [file, ...(named.length > 0 ? named : [join(home, "policies")])].flatMap((path) => ["--policy", path]);
}
