// Tries each model server that the contract names, with one short request.

import { type Probed, probeAgent } from "../../agents/probe.ts";
import type { AgentSettings } from "../../contract/agent.ts";
import type { Contract } from "../../contract/schema.ts";
import { providedByName } from "../../host/registry.ts";
import { Refusal } from "../../system/errors.ts";
import { about, type Item } from "./item.ts";

/** Every agent with a `url`, by its key in the contract: a role, its fallback or an escalation. */
function servedIn(settings: object, path: string[] = []): [string, AgentSettings][] {
  return Object.entries(settings).flatMap(([key, value]): [string, AgentSettings][] => {
    if (typeof value?.agent !== "string") return [];
    const inner = servedIn(value, [...path, key]);
    return value.url ? [[[...path, key].join("."), value], ...inner] : inner;
  });
}

function itemOf(key: string, url: string | undefined, { model, callsTools, failure }: Probed): Item {
  const { ok, warn, fail } = about("agents");
  if (failure) return (failure.kind === "rate-limit" ? warn : fail)(`The ${key} cannot work. ${failure.message}`);
  const subject = `The ${key}'s model ${model} answers at ${url}`;
  return callsTools
    ? ok(`${subject}, and can call tools`)
    : fail(
        `${subject}, but did not call a tool when it was told to`,
        "Choose a model that was trained to call tools, and have the server use its chat template.",
      );
}

export async function* tryEndpoints(contract: Contract, signal: AbortSignal): AsyncGenerator<Item> {
  const tried = new Set<string>();
  for (const [key, settings] of servedIn(contract)) {
    const { agent, url, api, keyFrom, model } = settings;
    const identity = JSON.stringify([agent, url, api, keyFrom, model]);
    if (tried.has(identity)) continue;
    tried.add(identity);
    try {
      const { member: adapter } = await providedByName("agents", agent);
      yield itemOf(key, url, await probeAgent({ adapter, settings }, contract, "tools", signal));
    } catch (error) {
      signal.throwIfAborted();
      // The rest of the checklist names an agent that cannot be started.
      if (!(error instanceof Refusal)) throw error;
    }
  }
}
