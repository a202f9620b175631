import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { messageOf, Refusal } from "../system/errors.ts";
import { VERSION } from "../system/runtime.ts";
import type { Table } from "../system/tables.ts";
import { loadServer } from "./handlers.ts";
import { parseSettings } from "./settings.ts";

const ONE_HOUR = 3_600_000;

function inputOf(json: string): Table {
  try {
    return parseSettings("input.json", json);
  } catch (error) {
    throw new Refusal(`The input is not a JSON object (${messageOf(error)}).`, `Write it as '{"name": "value"}'.`);
  }
}

/** Calls a tool through the protocol, in this process, so the result is the one that an agent would get. */
export async function callTool(server: string, name: string, json: string): Promise<{ ok: boolean; text: string }> {
  const input = inputOf(json);
  const [near, far] = InMemoryTransport.createLinkedPair();
  await (await loadServer(server))().connect(far);
  const client = new Client({ name: "proofloop", version: VERSION });
  await client.connect(near);
  const names = (await client.listTools()).tools.map((tool) => tool.name);
  if (!names.includes(name))
    throw new Refusal(`${server} has no tool "${name}".`, `It has: ${names.join(", ") || "none"}.`);
  const { content, isError } = await client.callTool({ name, arguments: input }, { timeout: ONE_HOUR });
  return { ok: !isError, text: content.map((part) => (part.type === "text" ? part.text : "")).join("") };
}
