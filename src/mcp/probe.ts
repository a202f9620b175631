import { resolve } from "node:path";
import { PassThrough } from "node:stream";
import {
  Client,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { formatDuration } from "../system/duration.ts";
import { messageOf, Refusal } from "../system/errors.ts";
import { supervise } from "../system/processes/supervise.ts";
import { VERSION } from "../system/runtime.ts";
import { redactorFor } from "../system/secrets.ts";
import { clip, oneLine } from "../system/text.ts";
import { scrubberFor } from "./hide.ts";
import type { Server } from "./inventory.ts";

export interface Tool {
  name: string;
  description: string;
}

async function listTools(transport: Transport, timeout: number): Promise<Tool[]> {
  const client = new Client({ name: "proofloop", version: VERSION });
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, fail) => {
    timer = setTimeout(() => fail(new Error(`no answer in ${formatDuration(timeout)}`)), timeout);
  });
  const asking = async (): Promise<Tool[]> => {
    await client.connect(transport, { timeout });
    if (!client.getServerCapabilities()?.tools) return [];
    const { tools } = await client.listTools(undefined, { timeout });
    return tools.map(({ name, description = "" }) => ({ name, description }));
  };
  try {
    return await Promise.race([late, asking()]);
  } finally {
    clearTimeout(timer);
    await client.close();
  }
}

/** The SDK's own launcher ends only its child, and a server behind `npx` is a grandchild. So this one is supervised. */
async function overStdio(server: Server, project: string, timeout: number): Promise<Tool[]> {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const stop = new AbortController();
  let said: string[] = [];
  const running = supervise({
    command: server.target,
    cwd: resolve(project, server.cwd ?? "."),
    env: server.env,
    stdin,
    echo: { stdout, stderr: new PassThrough().resume() },
    signal: stop.signal,
    onLine(line, stream) {
      if (stream === "stderr") said = [...said.slice(-9), line];
    },
  });
  const died = running.then(({ ended, code }): never => {
    throw new Error(ended === "missing" ? "its program cannot be started" : [`it exited ${code}`, ...said].join("\n"));
  });
  try {
    // This transport only frames messages on two streams, which is the same at both ends.
    return await Promise.race([died, listTools(new StdioServerTransport(stdout, stdin), timeout)]);
  } finally {
    stdout.resume();
    stop.abort();
    await running;
  }
}

function overHttp({ target: [url = ""], transport, headers }: Server, timeout: number): Promise<Tool[]> {
  const Remote = transport === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  return listTools(new Remote(new URL(url), { requestInit: { headers } }), timeout);
}

/** Connects to the server and asks for its tools. */
export async function probe(server: Server, project: string, timeout: number): Promise<Tool[]> {
  const [scrub, redact] = [scrubberFor(server), redactorFor(project)];
  try {
    const tools = await (server.transport === "stdio"
      ? overStdio(server, project, timeout)
      : overHttp(server, timeout));
    return tools.map(({ name, description }) => ({
      name: redact(scrub(name)),
      description: redact(scrub(description)),
    }));
  } catch (error) {
    const cause = clip(redact(scrub(messageOf(error))), 2000);
    throw new Refusal(`"${oneLine(server.name)}" listed no tools: ${cause}`, `Check its entry in ${server.file}.`, 1);
  }
}
