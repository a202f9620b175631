// Every request to the model server. Its address and headers come from the contract alone, never from the environment.

import type { Endpoint } from "proofloop/sdk";
import * as v from "valibot";
import { type Fault, failureOf, persist } from "./faults.ts";
import { Failure, type Task } from "./task.ts";

/** People give a server's root, its /v1, or the whole address of a request. */
export function addressOf({ url, api }: Endpoint, resource: "models" | "chat"): string {
  const address = new URL(url);
  const root = address.pathname.replace(/\/(?:chat\/completions|messages|models)?\/?$/, "");
  const base = root === "" || (api === "anthropic" && !root.endsWith("/v1")) ? `${root}/v1` : root;
  address.pathname = `${base}/${resource === "models" ? resource : api === "anthropic" ? "messages" : "chat/completions"}`;
  return address.href;
}

function headersOf({ api, key }: Endpoint): Record<string, string> {
  const common = { "content-type": "application/json", "user-agent": "proofloop" };
  return api === "anthropic"
    ? { ...common, "anthropic-version": "2023-06-01", ...(key && { "x-api-key": key }) }
    : { ...common, ...(key && { authorization: `Bearer ${key}` }) };
}

function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const code = String(Reflect.get(error, "code") ?? "");
  return error.cause
    ? causeOf(error.cause)
    : error.message.includes(code)
      ? error.message
      : `${code}: ${error.message}`;
}

/** A successful response, or what went wrong. */
export async function send(
  endpoint: Endpoint,
  resource: "models" | "chat",
  init: RequestInit,
): Promise<Response | Fault> {
  // Without `timeout: false`, Bun gives up on a model that is silent for 300 seconds. A redirect would take the key along.
  const settings = { ...init, headers: headersOf(endpoint), redirect: "manual" as const, timeout: false };
  try {
    const response = await fetch(addressOf(endpoint, resource), settings);
    const { ok, status, headers } = response;
    if (ok && !headers.get("content-type")?.includes("html")) return response;
    return { status, text: headers.get("location") ?? (await response.text()), retryAfter: headers.get("retry-after") };
  } catch (error) {
    return { text: causeOf(error) };
  }
}

const Models = v.pipe(v.string(), v.parseJson(), v.object({ data: v.array(v.object({ id: v.string() })) }));
const LIST_TIME_MS = 30_000;

export async function modelsAt(endpoint: Endpoint): Promise<string[] | Fault> {
  const response = await send(endpoint, "models", { signal: AbortSignal.timeout(LIST_TIME_MS) });
  if (!(response instanceof Response)) return response.status === 404 ? [] : response;
  const { success, output } = v.safeParse(Models, await response.text().catch(() => ""));
  return success ? output.data.map(({ id }) => id) : [];
}

/** The model of a server that offers only one. */
export async function onlyModel(task: Task): Promise<string> {
  for (let tries = 0; ; tries++) {
    const models = await modelsAt(task.endpoint);
    if (Array.isArray(models)) {
      if (models[0] && models.length === 1) return models[0];
      const offer =
        models.length > 0
          ? `offers ${models.length} models: ${models.slice(0, 12).join(", ")}`
          : "lists no model, so check `url` too";
      const message = `Name a model, with \`model\` or --model. The server at ${task.endpoint.url} ${offer}.`;
      throw new Failure({ kind: "setup", message });
    }
    await persist(failureOf(models, task), task, { tries, isUnderWay: false });
  }
}
