import { join } from "node:path";
import { type ParseError, parse as parseJsonc } from "jsonc-parser";
import { type AgentAdapter, type AgentRequest, defineAgent } from "proofloop/sdk";
import * as v from "valibot";
import { opencodeReader } from "./opencode-stream.ts";
import { type Access, accessOf } from "./support/access.ts";
import { hasFlag } from "./support/launch.ts";
import { homeOf } from "./support/trust.ts";

const AGENTS: Record<Access, string> = { work: "build", run: "proofloop-running-checker", read: "proofloop-checker" };
const NO_ENV_FILES = { "*.env": "deny", "*.env.*": "deny" };

const Rules = v.record(v.string(), v.unknown());
const Config = v.looseObject({
  agent: v.optional(v.record(v.string(), v.looseObject({ permission: v.optional(Rules) })), {}),
});

function usersConfig(text: string): v.InferOutput<typeof Config> {
  const errors: ParseError[] = [];
  const config = v.safeParse(Config, parseJsonc(text, errors, { allowTrailingComma: true }));
  if (config.success && errors.length === 0) return config.output;
  throw new Error("OPENCODE_CONFIG_CONTENT is not an opencode configuration in JSON");
}

function configFor({ env, forbid }: AgentRequest): string {
  const config = usersConfig(env.OPENCODE_CONFIG_CONTENT || "{}");
  const { permission = {}, ...build } = config.agent.build ?? {};
  const denied = Object.fromEntries(forbid.map((forbidden) => [`${forbidden} *`, "deny"]));
  const bash = { ...(v.is(Rules, permission.bash) ? permission.bash : { "*": permission.bash }), ...denied };
  const agent = {
    ...config.agent,
    // opencode prints nothing of a subagent's steps, so their cost would escape the budget.
    [AGENTS.work]: { ...build, permission: { ...permission, task: "deny", bash } },
    // It only denies, since an agent's "allow" would outrank the user's own rules. "*_*" is every MCP server's tools,
    // named server_tool, and external_directory.
    [AGENTS.run]: { mode: "primary", permission: { "*_*": "deny", task: "deny", read: NO_ENV_FILES, bash: denied } },
    // The "plan" agent runs shell commands, and a project's own rules outrank OPENCODE_PERMISSION.
    [AGENTS.read]: {
      mode: "primary",
      permission: {
        "*": "deny",
        read: { "*": "allow", ...NO_ENV_FILES },
        grep: "allow",
        glob: "allow",
      },
    },
  };
  return JSON.stringify({ ...config, agent });
}

const HOMES = { XDG_DATA_HOME: ".local/share", XDG_STATE_HOME: ".local/state", XDG_CONFIG_HOME: ".config" };

export const opencode: AgentAdapter = defineAgent({
  name: "opencode",
  program: "opencode",
  abilities: {
    usd: true,
    tokens: true,
    liveUsage: true,
    ownBudget: false,
    toolActivity: true,
    readOnlyChecker: true,
    forbid: true,
  },
  permissionFlags: ["--agent"],
  launch(request) {
    const { command = ["opencode"], role, model, args, env, directory, prompt } = request;
    const access = accessOf(request);
    return {
      command: [
        ...command,
        // Without a title it asks a model for one, and does not report that cost.
        ...["run", "--format", "json", "--title", `Proofloop ${role}`, "--dir", directory],
        ...(hasFlag(args, "--agent") ? [] : ["--agent", AGENTS[access]]),
        ...(access === "read" ? [] : ["--auto"]),
        ...(model ? ["--model", model] : []),
      ],
      env: {
        OPENCODE_CONFIG_CONTENT: configFor(request),
        // While an overflow lasts, it would compact and ask again without end.
        OPENCODE_DISABLE_AUTOCOMPACT: env.OPENCODE_DISABLE_AUTOCOMPACT ?? "1",
      },
      stdin: prompt,
      state: Object.entries(HOMES).map(([name, folder]) => join(env[name] || join(homeOf(env), folder), "opencode")),
    };
  },
  reader: opencodeReader,
});
