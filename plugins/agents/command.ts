import { type AgentAdapter, defineAgent } from "proofloop/sdk";

/** Any program: the prompt goes to its standard input, and its standard output is its reply. */
export const command: AgentAdapter = defineAgent({
  name: "command",
  launch(request) {
    if (!request.command) throw new Error("it needs a program, as in { agent: command, command: [./my-agent] }");
    return { command: request.command, stdin: request.prompt };
  },
  reader: () => (line) => [{ type: "text", text: `${line}\n` }],
});
