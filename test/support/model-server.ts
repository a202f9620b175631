// A scripted model on loopback, for the built-in agent. It speaks OpenAI's chat completions and the Messages API.
// `script(request)` gives the next turn: `{ text }`, `{ tool, input }`, or a whole `Response`.

const events = (all) =>
  new Response(
    all.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`).join(""),
    {
      headers: { "content-type": "text/event-stream" },
    },
  );

function chatCompletion({ text, tool, input, call, finish = tool ? "tool_calls" : "stop", counts = true }) {
  const calls = tool && [
    { index: 0, id: "call-1", function: { name: tool, arguments: JSON.stringify(input) }, ...call },
  ];
  const usage = counts ? { prompt_tokens: 1000, completion_tokens: 50 } : undefined;
  return events([
    { choices: [{ index: 0, delta: { content: text, tool_calls: calls }, finish_reason: finish }], usage },
  ]);
}

const message = ({ text, tool, input }) =>
  events([
    { type: "message_start", message: { id: "m", usage: { input_tokens: 600, cache_read_input_tokens: 400 } } },
    {
      type: "content_block_start",
      index: 0,
      content_block: tool ? { type: "tool_use", id: "toolu_1", name: tool, input: {} } : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: tool ? { type: "input_json_delta", partial_json: JSON.stringify(input) } : { type: "text_delta", text },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage: { output_tokens: 50 } },
    { type: "message_stop" },
  ]);

export const refusal = (status, message, headers = {}) => Response.json({ error: { message } }, { status, headers });

/** What the tools have returned so far, in either API. */
const resultsIn = ({ messages }) =>
  messages.flatMap(({ role, content }) =>
    role === "tool"
      ? content
      : [content ?? []].flat().flatMap((part) => (part.type === "tool_result" ? part.content : [])),
  );

export function modelServer(script, { models = ["small"], tls = undefined } = {}) {
  const requests = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    tls,
    async fetch(incoming) {
      const { pathname } = new URL(incoming.url);
      if (pathname === "/v1/models") return Response.json({ data: models.map((id) => ({ id })) });
      const render = { "/v1/chat/completions": chatCompletion, "/v1/messages": message }[pathname];
      if (!render) return refusal(404, "File Not Found");
      const body = await incoming.json();
      const request = {
        ...body,
        url: incoming.url,
        headers: incoming.headers.toJSON(),
        size: JSON.stringify(body).length,
        number: requests.length + 1,
        results: resultsIn(body),
        isChecker: JSON.stringify(body.messages).includes("You are the checker"),
      };
      requests.push(request);
      const turn = await script(request);
      return turn instanceof Response ? turn : render(turn);
    },
  });
  return { url: `${server.url.origin}/v1`, requests, [Symbol.dispose]: () => server.stop(true) };
}

export const shell = (command) => ({ tool: "shell", input: { command } });

export const PASSED = JSON.stringify({
  verdict: "pass",
  evidence: [{ action: "ran it", observed: "750" }],
  findings: [],
});

/** A maker that makes these calls in turn, and a checker that runs the test and passes the work. */
export const playing =
  (...calls) =>
  ({ isChecker, results }) =>
    (isChecker ? [shell("./test/total.sh"), { text: PASSED }] : calls)[results.length] ?? { text: "Mended." };
