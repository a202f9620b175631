import type { Tool, ToolCall } from "@earendil-works/pi-ai";
import { validateToolArguments } from "@earendil-works/pi-ai/utils/validation";
import type { AgentHost, CommandResult } from "proofloop/sdk";
import type { Access } from "../support/access.ts";
import { forbiddenIn } from "../support/forbid.ts";
import { edit, read, write } from "./files.ts";
import { cut } from "./output.ts";
import { search } from "./search.ts";
import type { Task } from "./task.ts";

const SECONDS = { shell: 600, most: 86_400 };

interface Setting extends Pick<Task, "access" | "directory" | "forbid"> {
  host: Pick<AgentHost, "run">;
  /** The most characters of a result. */
  limit: number;
  /** The model's reply ended in the middle of this call. */
  isCutOff: boolean;
  /** Called for a well-formed call of a tool that the role has. */
  onStart(): void;
  onLeftRunning(programs: string[]): void;
}

/** The arguments of all the tools. Each tool's schema says which it gets. */
type Input = Record<"path" | "pattern" | "content" | "old" | "new" | "command", string> &
  Partial<Record<"line" | "seconds", number>>;

interface Definition extends Tool {
  access: Access[];
  run(input: Input, setting: Setting): string | Promise<string>;
}

const TEXT = { type: "string" };
const COUNT = { type: "integer", minimum: 1 };
const taking = (needed: string[], optional: object = {}): object => ({
  type: "object",
  properties: { ...Object.fromEntries(needed.map((name) => [name, TEXT])), ...optional },
  required: needed,
});

const outputOf = ({ output, omitted }: CommandResult, limit: number): string =>
  cut(output, limit, omitted).replace(/[^\n]$/, "$&\n");

const endedNote = (programs: string[]): string =>
  `\n[Ended with the command: ${programs.join(", ")}. To try a server, start it and use it in one command. A service stays up only if its manager starts it]`;

const TOOLS: Definition[] = [
  {
    name: "read",
    description: "Shows a file, from its start or from `line`. For a folder, such as `.`, lists what is in it.",
    parameters: taking(["path"], { line: COUNT }),
    access: ["work", "run", "read"],
    run: ({ path, line = 1 }, { directory, limit }) => read(directory, path, line, limit),
  },
  {
    name: "search",
    description: "Finds the lines that match a regular expression, in all files or under `path`.",
    parameters: taking(["pattern"], { path: TEXT }),
    access: ["work", "run", "read"],
    async run({ pattern, path }, { host, directory, limit }) {
      const result = await search(host, directory, pattern, path || ".");
      return outputOf(result, limit) || (result.timedOut ? "[The search took too long]" : "[No line matches]");
    },
  },
  {
    name: "write",
    description: "Creates a file, or replaces all of it.",
    parameters: taking(["path", "content"]),
    access: ["work"],
    run: ({ path, content }, { directory }) => write(directory, path, content),
  },
  {
    name: "edit",
    description: "Replaces the text `old`, which must stand in the file exactly once, with `new`.",
    parameters: taking(["path", "old", "new"]),
    access: ["work"],
    run: (input, { directory }) => edit(directory, input.path, input.old, input.new),
  },
  {
    name: "shell",
    description: `Runs a command with POSIX sh in the project's folder, for at most \`seconds\` (${SECONDS.shell}). What it starts in the background ends with it.`,
    parameters: taking(["command"], { seconds: COUNT }),
    access: ["work", "run"],
    async run({ command, seconds = SECONDS.shell }, { host, forbid, limit, onLeftRunning }) {
      const forbidden = forbiddenIn(command, forbid);
      if (forbidden) throw new Error(`Nothing was run, because \`${forbidden}\` is forbidden here.`);
      const result = await host.run(["sh", "-c", command], Math.min(seconds, SECONDS.most) * 1000);
      const ending = result.timedOut ? `It was ended after ${seconds} seconds` : `Exit code ${result.code}`;
      const { leftRunning } = result;
      if (leftRunning) onLeftRunning(leftRunning);
      return `${outputOf(result, limit)}[${ending}]${leftRunning ? endedNote(leftRunning) : ""}`;
    },
  },
];

const definitionsFor = (access: Access): Definition[] => TOOLS.filter((tool) => tool.access.includes(access));

export const toolsFor = (access: Access): Tool[] =>
  definitionsFor(access).map(({ name, description, parameters }) => ({ name, description, parameters }));

/** Whatever goes wrong is a result too, which the model can act on. */
export async function useTool(call: ToolCall, setting: Setting): Promise<{ text: string; isError: boolean }> {
  const tools = definitionsFor(setting.access);
  try {
    const tool = tools.find(({ name }) => name === call.name);
    if (!tool)
      throw new Error(`There is no tool "${call.name}". You have: ${tools.map(({ name }) => name).join(", ")}.`);
    if (setting.isCutOff) throw new Error("Nothing was done, because your message was cut off. Take a smaller step.");
    const input: Input = validateToolArguments(tool, call);
    setting.onStart();
    return { text: await tool.run(input, setting), isError: false };
  } catch (error) {
    return { text: cut(error instanceof Error ? error.message : String(error), setting.limit), isError: true };
  }
}
