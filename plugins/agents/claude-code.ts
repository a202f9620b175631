import { type AgentAdapter, defineAgent, type Role } from "proofloop/sdk";
import { claudeReader } from "./claude-code-stream.ts";
import { literal } from "./support/launch.ts";

const MENTION = /(?<![\w\\@])@(?=[^\s@])/g;

const ROLE_FLAGS: Record<Role, string[]> = {
  maker: ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
  // Only the list of tools holds against allow rules in the user's settings; "plan" and "dontAsk" alone do not.
  checker: ["--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob", "--strict-mcp-config"],
};

export const claudeCode: AgentAdapter = defineAgent({
  name: "claude-code",
  program: "claude",
  abilities: {
    usd: true,
    tokens: true,
    liveUsage: true,
    ownBudget: true,
    toolActivity: true,
    readOnlyChecker: true,
    forbid: true,
  },
  permissionFlags: ["--tools", "--mcp-config"],
  launch: ({ command = ["claude"], role, model, forbid, remainingUsd, prompt }) => ({
    command: [
      ...command,
      ...ROLE_FLAGS[role],
      ...forbid.flatMap((forbidden) => ["--disallowedTools", `Bash(${forbidden}:*)`]),
      ...(model ? ["--model", model] : []),
      ...(remainingUsd === undefined ? [] : ["--max-budget-usd", String(remainingUsd)]),
      // Only the partial messages have a reply's true output tokens before the end.
      ...["-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages"],
    ],
    stdin: literal(prompt, MENTION),
  }),
  reader: claudeReader,
});
