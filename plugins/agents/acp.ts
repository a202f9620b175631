import { type AgentAdapter, defineAgent } from "proofloop/sdk";

/** Any program that speaks the Agent Client Protocol on its standard streams. */
export const acp: AgentAdapter = defineAgent({
  name: "acp",
  abilities: { tokens: false, toolActivity: true, ownBudget: false },
  launch({ command }) {
    if (!command) throw new Error("it needs a program, as in { agent: acp, command: [gemini, --acp] }");
    return { command };
  },
  converse: async (conversation, request) => (await import("./acp-client.ts")).prompt(conversation, request),
});
