import type { AgentAdapter } from "proofloop/sdk";
import { claudeCode } from "./claude-code.ts";
import { command } from "./command.ts";

export const agents: AgentAdapter[] = [claudeCode, command];
