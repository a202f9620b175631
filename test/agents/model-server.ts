// A scripted model on loopback. `script(request)` returns the next turn: `{ text }` or `{ tool, input }`.
export const USAGE = { input: 1000, cacheRead: 400, cacheWrite: 200, output: 50 };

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

export function modelServer(script) {
  const requests = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      if (new URL(request.url).pathname !== "/v1/messages") return new Response("{}", { status: 404 });
      const body = await request.json();
      requests.push(body);
      const events = anthropicEvents(body, script(body), requests.length);
      const text = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
      return new Response(text, { headers: { "content-type": "text/event-stream" } });
    },
  });
  return { url: `http://127.0.0.1:${server.port}`, requests, [Symbol.dispose]: () => server.stop(true) };
}
