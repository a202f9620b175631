import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf, Refusal } from "../system/errors.ts";
import { lastingCommand, onLastingPath } from "../system/lasting-command.ts";
import type { Table } from "../system/tables.ts";
import { readVerbatim, writeInPlace } from "../system/verbatim.ts";
import { withSchema, withServer } from "./register.ts";
import { type Agent, type Source, sourcesOf } from "./sources.ts";

const TEMPLATE = `// Each member is a tool. \`input\` is a JSON Schema, checked before \`run\` is called.
// \`run\` may be async. It returns text or a JSON value, and throws to report a failure.
export default {
  count_words: {
    description: "Count the words in a text",
    input: {
      type: "object",
      properties: { text: { type: "string", description: "The text to count" } },
      required: ["text"],
    },
    run: ({ text }: { text: string }) => ({ words: text.split(/\\s+/).filter(Boolean).length }),
  },
};
`;

/** opencode adds this to settings that lack it. As a checker it would then have changed a file, and void its verdict. */
const OPENCODE_SCHEMA = "https://opencode.ai/config.json";

export const handlersPath = (name: string): string => `mcp/${name}.ts`;

/** The bare name where that starts this program, since a project's settings are shared between machines. */
function launcher(project: string): string[] {
  const self = lastingCommand();
  return onLastingPath(project) === self[0] ? ["proofloop"] : self;
}

function entryFor(agent: Agent, name: string, project: string): Table {
  // The desktop programs need not start a server inside the project.
  const server =
    agent === "claude-desktop"
      ? join(project, handlersPath(name))
      : agent === "cursor" || agent === "vscode"
        ? `\${workspaceFolder}/${handlersPath(name)}`
        : name;
  const [command, ...args] = [
    ...(agent === "claude-desktop" ? lastingCommand() : launcher(project)),
    "tools",
    "serve",
    server,
  ];
  if (agent === "opencode") return { type: "local", command: [command, ...args] };
  return agent === "vscode" ? { type: "stdio", command, args } : { command, args };
}

/** For each agent, the file that takes new servers: the project's own, except for Claude Desktop, which has none. */
function homesOf(project: string): Source[] {
  const able = sourcesOf(project).filter(
    ({ agent, scope, servers }) => servers[0]?.length === 1 && (scope === "project" || agent === "claude-desktop"),
  );
  const preferred = [...able.filter(({ file }) => existsSync(file)), ...able];
  return preferred.filter((source, index) => preferred.findIndex(({ agent }) => agent === source.agent) === index);
}

function registration({ agent, file, servers }: Source, name: string, project: string): [string, string] {
  try {
    const text = withServer(file, readVerbatim(file), servers.flat()[0] ?? "", name, entryFor(agent, name, project));
    return [file, agent === "opencode" ? withSchema(text, OPENCODE_SCHEMA) : text];
  } catch (error) {
    throw new Refusal(
      `Cannot add to ${file}: ${messageOf(error)}.`,
      "Nothing was written. Mend that file, or choose another name or --agent.",
    );
  }
}

/** Writes the handlers, unless they exist, and registers them. Every edit is worked out before the first is made. */
export function scaffoldServer(
  project: string,
  name: string,
  agents?: Agent[],
): { file: string; created: boolean; registered: string[] } {
  if (!/^[a-z][\w-]{0,39}$/i.test(name)) {
    throw new Refusal(`"${name}" cannot name a server.`, "Use a letter, then up to 39 letters, digits, - and _.");
  }
  const homes = homesOf(project);
  const inUse = homes.filter(({ scope, file }) => scope === "project" && existsSync(file)).map(({ agent }) => agent);
  const chosen = agents ?? (inUse.length > 0 ? inUse : ["claude-code"]);
  const edits = homes.filter(({ agent }) => chosen.includes(agent)).map((home) => registration(home, name, project));
  const file = join(project, handlersPath(name));
  const created = !existsSync(file);
  for (const [path, text] of created ? [[file, TEMPLATE] as const, ...edits] : edits) writeInPlace(path, text);
  return { file, created, registered: edits.map(([path]) => path) };
}
