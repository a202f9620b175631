import type { AgentAdapter } from "proofloop/sdk";
import { acp } from "./acp.ts";
import { builtin } from "./builtin/index.ts";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import { command } from "./command.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export const agents: AgentAdapter[] = [claudeCode, codex, gemini, opencode, builtin, acp, command];
