// A scripted model on loopback that speaks the Anthropic, OpenAI Responses and Gemini APIs. `script(request)` returns the
// next turn: `{ text }`, `{ tool, input }`, or an error as `{ status, headers, error }`.
export const USAGE = { input: 1000, cacheRead: 400, cacheWrite: 200, output: 50 };
/** Each API is sent the same totals, split in its own way. */
export const ALL_INPUT = USAGE.input + USAGE.cacheRead + USAGE.cacheWrite;
const THINKING = 10;

function anthropicEvents({ model }, turn, id) {
  const usage = {
    input_tokens: USAGE.input,
    cache_read_input_tokens: USAGE.cacheRead,
    cache_creation_input_tokens: USAGE.cacheWrite,
    output_tokens: 1,
  };
  const [block, delta] = turn.tool
    ? [
        { type: "tool_use", id: `toolu_${id}`, name: turn.tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(turn.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: turn.text },
      ];
  return [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], stop_reason: null, usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: turn.tool ? "tool_use" : "end_turn" },
      usage: { output_tokens: USAGE.output },
    },
    { type: "message_stop" },
  ];
}

function openaiEvents(_body, turn, id) {
  const call = { call_id: `call_${id}`, name: turn.tool, namespace: turn.namespace };
  const item = !turn.tool
    ? { type: "message", role: "assistant", id: `msg_${id}`, content: [{ type: "output_text", text: turn.text }] }
    : typeof turn.input === "string"
      ? { type: "custom_tool_call", ...call, input: turn.input }
      : { type: "function_call", ...call, arguments: JSON.stringify(turn.input) };
  const usage = {
    input_tokens: ALL_INPUT,
    input_tokens_details: { cached_tokens: USAGE.cacheRead },
    output_tokens: USAGE.output,
    output_tokens_details: { reasoning_tokens: THINKING },
    total_tokens: ALL_INPUT + USAGE.output,
  };
  return [
    { type: "response.created", response: { id: `resp_${id}` } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ];
}

function geminiEvents(_body, turn) {
  const part = turn.tool ? { functionCall: { name: turn.tool, args: turn.input } } : { text: turn.text };
  const usageMetadata = {
    promptTokenCount: ALL_INPUT,
    cachedContentTokenCount: USAGE.cacheRead,
    candidatesTokenCount: USAGE.output - THINKING,
    thoughtsTokenCount: THINKING,
    totalTokenCount: ALL_INPUT + USAGE.output,
  };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata }];
}

const APIS = [
  ["/v1/messages", anthropicEvents],
  ["/v1/responses", openaiEvents],
  [":streamGenerateContent", geminiEvents],
] as const;

export function modelServer(script) {
  const requests = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const eventsOf = APIS.find(([ending]) => new URL(request.url).pathname.endsWith(ending))?.[1];
      if (!eventsOf || request.method !== "POST") return new Response("{}", { status: 404 });
      const body = await request.json();
      const id = requests.push(body);
      const turn = (await script(body)) ?? { status: 400, error: { message: "The script has no more turns." } };
      const { status, headers, error } = turn;
      if (status)
        return Response.json({ type: "error", error: { message: "Scripted error", ...error } }, { status, headers });
      const text = eventsOf(body, turn, id)
        .map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
        .join("");
      return new Response(text, { headers: { "content-type": "text/event-stream" } });
    },
  });
  return { url: `http://127.0.0.1:${server.port}`, requests, [Symbol.dispose]: () => server.stop(true) };
}

/** Answers requests for a title by itself, since they offer no tools. */
export const titlingServer = (script) =>
  modelServer((request) => (request.tools?.length ? script(request) : { text: "A title" }));
