import { join } from "node:path";
import type { AgentRequest } from "proofloop/sdk";
import { parse } from "smol-toml";
import * as v from "valibot";
import { codexHome } from "./codex-sessions.ts";
import { readSettings, repositoryOf } from "./support/trust.ts";

const Config = v.object({ projects: v.record(v.string(), v.object({ trust_level: v.optional(v.string()) })) });

/** Gives the copy the checkout's level of trust. Without it, Codex ignores `.codex/`, and the rules that forbid too. */
export function trustFlags({ checkout, directory, env }: AgentRequest): string[] {
  if (!checkout) return [];
  const { projects = {} } = readSettings(join(codexHome(env), "config.toml"), parse, Config) ?? {};
  const levels = new Map([
    [repositoryOf(directory), projects[repositoryOf(checkout)]?.trust_level],
    [directory, projects[checkout]?.trust_level],
  ]);
  // `--trust` would add every copy to the user's settings, and a dotted key would be split at the dots in a path.
  const entries = [...levels].flatMap(([folder, level]) =>
    level ? `${JSON.stringify(folder)}={trust_level=${JSON.stringify(level)}}` : [],
  );
  return entries.length > 0 ? ["-c", `projects={${entries.join(",")}}`] : [];
}
