import { relative } from "node:path";
import { projectRoot } from "../../contract/find.ts";
import { scaffoldServer } from "../../mcp/scaffold.ts";
import { AGENTS, agentNamed } from "../../mcp/sources.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["<name>"],
  flags: {
    agent: {
      type: String,
      placeholder: "<agents>",
      values: () => AGENTS,
      description:
        "Register with these, separated by commas (default: those that the project has settings for, or claude-code)",
    },
    json: JSON_FLAG,
  },
  examples: ["proofloop tools new notes", "proofloop tools new notes --agent claude-code,codex"],
  run({ flags, args: [name = ""] }) {
    const result = scaffoldServer(projectRoot(process.cwd()), name, flags.agent?.split(",").map(agentNamed));
    const lines = [
      `${result.created ? "Wrote" : "Kept"} ${relative(".", result.file)}.`,
      ...result.registered.map((file) => `Registered in ${relative(".", file)}.`),
      "An agent sees it from its next start, and may ask you to trust it.",
      ...(result.created ? ["To try it now:", `  proofloop tools call ${name} count_words '{"text": "one two"}'`] : []),
    ];
    return report(flags.json, result, lines.join("\n"));
  },
});
