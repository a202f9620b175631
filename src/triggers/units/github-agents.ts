// What a fresh machine needs before it can start a contract's agents. Pure.

import type { AgentSettings } from "../../contract/agent.ts";
import type { Contract } from "../../contract/schema.ts";

const AGENTS: Record<string, { npm: string; key?: string }> = {
  "claude-code": { npm: "@anthropic-ai/claude-code", key: "ANTHROPIC_API_KEY" },
  codex: { npm: "@openai/codex", key: "CODEX_API_KEY" },
  gemini: { npm: "@google/gemini-cli", key: "GEMINI_API_KEY" },
  opencode: { npm: "opencode-ai" },
};

/** opencode's providers whose key is not simply the provider's name and `_API_KEY`. */
const PROVIDER_KEYS: Record<string, string> = {
  google: "GOOGLE_GENERATIVE_AI_API_KEY",
  "amazon-bedrock": "AWS_BEARER_TOKEN_BEDROCK",
  huggingface: "HF_TOKEN",
  togetherai: "TOGETHER_API_KEY",
  "fireworks-ai": "FIREWORKS_API_KEY",
  moonshotai: "MOONSHOT_API_KEY",
};

function keyOf({ agent, model, keyFrom }: AgentSettings): string | undefined {
  if (keyFrom) return keyFrom;
  if (agent !== "opencode") return AGENTS[agent]?.key;
  const provider = model?.match(/^([a-z][\w-]*)\//)?.[1] ?? "anthropic";
  return PROVIDER_KEYS[provider] ?? `${provider.toUpperCase().replaceAll("-", "_")}_API_KEY`;
}

/** Every agent that a run may call. */
export const agentsIn = ({ maker, checker, planner }: Contract): AgentSettings[] =>
  [maker, checker, planner, maker.escalate].flatMap((role) =>
    role ? [role, ...(role.fallback ? [role.fallback] : [])] : [],
  );

/** The npm packages to install, the secrets to pass on, and the agents that the user has to install. */
export function needsOf(agents: AgentSettings[]): { packages: string[]; keys: string[]; others: string[] } {
  const each = (part: (settings: AgentSettings) => string | undefined): string[] => [
    ...new Set(agents.flatMap((settings) => part(settings) ?? [])),
  ];
  return {
    packages: each(({ agent }) => AGENTS[agent]?.npm),
    keys: each(keyOf),
    others: each(({ agent }) => (AGENTS[agent] || agent === "builtin" ? undefined : agent)),
  };
}
