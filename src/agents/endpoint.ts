// The model server that a contract names for an agent, and the keys that no such agent's commands may see.

import type { AgentAdapter, Endpoint } from "proofloop/sdk";
import type { AgentSettings } from "../contract/agent.ts";
import type { Env } from "../system/runtime.ts";

export function endpointOf({ abilities }: AgentAdapter, settings: AgentSettings, env: Env): Endpoint | undefined {
  const { url, api = "openai", keyFrom } = settings;
  if (!abilities?.endpoint && (url || settings.api || keyFrom))
    throw new Error("it takes no `url`, `api` or `keyFrom`. Those are for `agent: builtin`");
  if (!url) return undefined;
  if (!keyFrom) return { url, api };
  const key = env[keyFrom]?.trim();
  if (!key) throw new Error(`its key is to come from the variable ${keyFrom}, which is not set`);
  if (/[^ -~]/.test(key)) throw new Error(`the key in ${keyFrom} holds a line break or a letter that is not ASCII`);
  return { url, api, key };
}

/** The variables that `keyFrom` names anywhere in a contract: for a role, a fallback or an escalation. */
export function keyVariables(settings: unknown): string[] {
  if (typeof settings !== "object" || settings === null) return [];
  return Object.entries(settings).flatMap(([name, value]) =>
    name === "keyFrom" && typeof value === "string" ? value : keyVariables(value),
  );
}

/** Unsets those variables, and any other with the same value. */
export function withoutKeys(variables: string[], env: Env): Env {
  const keys = variables.flatMap((name) => env[name] ?? []).filter((key) => key.length >= 8);
  const copies = Object.keys(env).filter((name) => keys.includes(env[name] ?? ""));
  return Object.fromEntries([...variables, ...copies].map((name) => [name, undefined]));
}
