import { Console } from "node:console";
import { existsSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import * as v from "valibot";
import { messageOf, Refusal } from "../system/errors.ts";
import { findUp } from "../system/files.ts";
import { importFile } from "../system/modules.ts";
import { VERSION } from "../system/runtime.ts";
import { handlersPath } from "./scaffold.ts";

const Handlers = v.record(
  v.pipe(v.string(), v.regex(/^[\w-]{1,64}$/, "A tool's name has up to 64 letters, digits, - and _")),
  v.strictObject({
    description: v.string(),
    input: v.optional(v.looseObject({ type: v.literal("object") }), { type: "object" }),
    run: v.function(),
  }),
);

function fileOf(server: string): string {
  const path = extname(server) ? server : handlersPath(server);
  const file = extname(server) ? resolve(path) : join(findUp(path, process.cwd()) ?? process.cwd(), path);
  if (!existsSync(file)) throw new Refusal(`There is no ${path}.`, "See `proofloop tools new --help`.");
  return file;
}

/** Runs the file of handlers that `server` names, and returns a maker of MCP servers for them. */
export async function loadServer(server: string): Promise<() => McpServer> {
  const file = fileOf(server);
  // Standard output carries the protocol, or the result.
  Object.assign(console, new Console(process.stderr));
  const parsed = v.safeParse(Handlers, (await importFile(file)).default);
  if (!parsed.success) {
    const [issue] = parsed.issues;
    throw new Refusal(
      `${file}: ${v.getDotPath(issue) ?? "the default export"}: ${issue.message}.`,
      "Export an object of tools, each as { description, input, run }.",
    );
  }
  const tools = Object.entries(parsed.output).map(([name, { input, ...tool }]) => {
    try {
      return { ...tool, name, inputSchema: fromJsonSchema(input) };
    } catch (error) {
      throw new Refusal(`${file}: ${name}.input is not a JSON Schema: ${messageOf(error)}`);
    }
  });
  return () => {
    const mcp = new McpServer({ name: basename(file, extname(file)), version: VERSION });
    for (const { name, description, inputSchema, run } of tools) {
      mcp.registerTool(name, { description, inputSchema }, async (input) => {
        const result = await run(input);
        return {
          content: [{ type: "text", text: typeof result === "string" ? result : (JSON.stringify(result) ?? "") }],
        };
      });
    }
    return mcp;
  };
}
