// One request to a model, in either API.

import type { Api, AssistantMessage, Context, Model, StreamOptions } from "@earendil-works/pi-ai";
import { normalizeContext } from "@earendil-works/pi-ai/utils/transcript";
import type { Endpoint } from "proofloop/sdk";
import { chunkMender } from "./chunks.ts";
import type { Fault } from "./faults.ts";
import { send } from "./http.ts";
import type { Terms } from "./terms.ts";

const NO_TIMEOUT_MS = 2 ** 31 - 1;

export interface Request {
  endpoint: Endpoint;
  model: string;
  terms: Terms;
  context: Context;
  /** The model must answer, and call no tool. */
  isClosing: boolean;
  /** The server holds the answer to this. */
  schema?: object;
  /** Called with the size of each piece of the reply. */
  onPiece(characters: number): void;
}

const modelOf = <Name extends Api>(api: Name, { model, endpoint, terms }: Request): Model<Name> => ({
  api,
  id: model,
  name: model,
  provider: "proofloop",
  baseUrl: endpoint.url,
  input: ["text"],
  reasoning: false,
  cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
  contextWindow: Number.MAX_SAFE_INTEGER,
  maxTokens: terms.replyTokens,
});

async function streamOf(request: Request, options: StreamOptions) {
  const [{ schema, isClosing }, context] = [request, normalizeContext(request.context)];
  const common = { ...options, toolChoice: isClosing ? ("none" as const) : undefined };
  const adding = (more: object | undefined) => (payload: unknown) => Object.assign({}, payload, more);
  if (request.endpoint.api === "anthropic") {
    const { stream } = await import("@earendil-works/pi-ai/api/anthropic-messages");
    const onPayload = adding(schema && { output_config: { format: { type: "json_schema", schema } } });
    return stream(modelOf("anthropic-messages", request), context, { ...common, onPayload });
  }
  const { stream } = await import("@earendil-works/pi-ai/api/openai-completions");
  const onPayload = adding(
    schema && { response_format: { type: "json_schema", json_schema: { name: "reply", schema } } },
  );
  const compat = {
    supportsStore: false,
    supportsFinishReason: false,
    supportsUsageInStreaming: request.terms.asksForUsage,
  };
  const model = { ...modelOf("openai-completions", request), compat };
  return stream(model, context, { ...common, onPayload, onProviderStreamEvent: chunkMender() });
}

/** The model's message. With a fault it is incomplete, and only its usage counts. */
export async function complete(request: Request): Promise<{ message: AssistantMessage; fault?: Fault }> {
  let fault: Fault | undefined;
  let isStream = true;
  const events = await streamOf(request, {
    // The library wants one. `send` sets every header anew.
    apiKey: "none",
    timeoutMs: NO_TIMEOUT_MS,
    fetch: Object.assign(
      async (_address: unknown, { method, body, signal }: RequestInit = {}) => {
        const response = await send(request.endpoint, "chat", { method, body, signal });
        if (response instanceof Response) {
          isStream = !response.headers.get("content-type")?.startsWith("application/json");
          return response;
        }
        fault = response;
        throw new Error(fault.text);
      },
      { preconnect() {} },
    ),
  });
  for await (const event of events) if ("delta" in event) request.onPiece(event.delta.length);
  const message = await events.result();
  // Some servers give no reason why a reply ends. Their count of its tokens shows that it is whole.
  const isWhole = message.stopReason !== "error" && (message.rawStopReason || message.usage.output > 0);
  if (fault || isWhole) return { message, fault };
  message.stopReason = "error";
  if (!isStream) return { message, fault: { status: 200, text: "it does not stream its replies" } };
  const text = message.errorMessage ?? "the stream ended early";
  return { message, fault: { text, ending: message.rawStopReason ? "refused" : "broken" } };
}
