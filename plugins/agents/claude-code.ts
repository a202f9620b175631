import { join } from "node:path";
import { type AgentAdapter, type AgentRequest, defineAgent } from "proofloop/sdk";
import { claudeReader } from "./claude-code-stream.ts";
import { grantsOfCheckout } from "./claude-code-trust.ts";
import { type Access, accessOf } from "./support/access.ts";
import { literal } from "./support/launch.ts";
import { homeOf } from "./support/trust.ts";

const MENTION = /(?<![\w\\@])@(?=[^\s@])/g;

/** On Windows it runs commands with the second. */
const SHELLS = ["Bash", "PowerShell"];

/** Nobody is there to be asked for these. A shell reaches the web anyway. */
const GRANTED = [...SHELLS, "WebFetch", "WebSearch"].join(",");

const UNATTENDED = ["--permission-mode", "acceptEdits", "--allowedTools", GRANTED];

const ACCESS_FLAGS: Record<Access, string[]> = {
  work: UNATTENDED,
  run: [...UNATTENDED, "--tools", `Read,Grep,Glob,Write,Edit,${GRANTED}`, "--strict-mcp-config"],
  // Only the list of tools holds against allow rules in the user's settings; "plan" and "dontAsk" alone do not.
  read: ["--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob", "--strict-mcp-config"],
};

const stateOf = ({ env }: AgentRequest): string[] =>
  env.CLAUDE_CONFIG_DIR ? [env.CLAUDE_CONFIG_DIR] : [".claude", ".claude.json"].map((name) => join(homeOf(env), name));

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
  launch(request) {
    const { command = ["claude"], role, model, forbid, remainingUsd, scratch, prompt } = request;
    const grants = role === "maker" ? grantsOfCheckout(request) : undefined;
    return {
      command: [
        ...command,
        ...ACCESS_FLAGS[accessOf(request)],
        ...(grants ? ["--settings", join(scratch, "settings.json")] : []),
        ...forbid.flatMap((forbidden) => SHELLS.flatMap((shell) => ["--disallowedTools", `${shell}(${forbidden}:*)`])),
        ...(model ? ["--model", model] : []),
        ...(remainingUsd === undefined ? [] : ["--max-budget-usd", String(remainingUsd)]),
        // Only the partial messages have a reply's true output tokens before the end.
        ...["-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages"],
      ],
      // Its own notes are loaded into later calls, so a maker's would reach the checker.
      env: role === "maker" ? undefined : { CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1" },
      files: grants && { "settings.json": JSON.stringify(grants) },
      stdin: literal(prompt, MENTION),
      state: stateOf(request),
    };
  },
  reader: claudeReader,
});
