import { type AgentAdapter, type AgentEvent, type AgentExit, defineAgent } from "proofloop/sdk";
import * as v from "valibot";
import { accessOf } from "../support/access.ts";
import { failed, lastWords } from "../support/failures.ts";
import { jsonLine } from "../support/stream.ts";
import type { Task } from "./task.ts";

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/;

/** The process prints the SDK's events, which the core checks, and the indented results of tools. */
const eventIn = jsonLine(v.custom<AgentEvent>(() => true));

/** The servers that have answered in this run. One that never has is more likely misspelt than restarting. */
const answered = new Set<string | undefined>();

/** Has the runtime trust the system's certificate authorities, and keep a server on this machine from a proxy. */
function networkSettings(url: string, env: Record<string, string | undefined>): Record<string, string> {
  const { hostname } = new URL(url);
  const direct = [env.no_proxy ?? env.NO_PROXY, hostname.replace(/[[\]]/g, "")].filter(Boolean).join(",");
  const authorities = env.NODE_EXTRA_CA_CERTS ?? env.SSL_CERT_FILE;
  return {
    NODE_USE_SYSTEM_CA: "1",
    DENO_TLS_CA_STORE: env.DENO_TLS_CA_STORE ?? "mozilla,system",
    ...(authorities && { NODE_EXTRA_CA_CERTS: authorities, DENO_CERT: env.DENO_CERT ?? authorities }),
    ...(LOOPBACK.test(hostname) && !direct.startsWith("*") && { no_proxy: direct, NO_PROXY: direct }),
  };
}

/** Proofloop's own agent. It needs nothing but a model server. */
export const builtin: AgentAdapter = defineAgent({
  name: "builtin",
  abilities: {
    endpoint: true,
    usd: false,
    tokens: true,
    liveUsage: true,
    ownBudget: false,
    toolActivity: true,
    readOnlyChecker: true,
    forbid: true,
  },
  launch(request) {
    const { endpoint, model, prompt, directory, forbid, replySchema, remainingTokens, probe } = request;
    if (!endpoint)
      throw new Error('it needs a model server, as in { agent: builtin, url: "http://127.0.0.1:8080/v1" } or --url');
    if (request.command || request.args.length > 0) throw new Error("it takes neither `command` nor `args`");
    const task: Task = {
      endpoint,
      model,
      prompt,
      directory,
      access: accessOf(request),
      forbid,
      replySchema,
      remainingTokens,
      probe,
      hasAnswered: answered.has(endpoint.url),
    };
    // The key travels on standard input, where no command of the agent's can find it.
    return { command: request.main, env: networkSettings(endpoint.url, request.env), stdin: JSON.stringify(task) };
  },
  reader({ endpoint }) {
    let finished = false;
    const read = (line: string): AgentEvent[] => {
      const event = line.startsWith("{") && eventIn(line);
      if (!event) return [];
      finished ||= event.type === "done";
      if (event.type !== "usage") return [event];
      if (event.usage.outputTokens) answered.add(endpoint?.url);
      return [event, { type: "unlogged" }];
    };
    return Object.assign(read, {
      end: ({ code, stderr }: AgentExit) =>
        finished || code === undefined ? [] : [failed({ kind: "other", message: lastWords(code, stderr) })],
    });
  },
  main: async (host) => (await import("./main.ts")).main(host),
});
