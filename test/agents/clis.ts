// How each real CLI is pointed at the scripted server, and what it calls its tools.
import { expect } from "bun:test";
import path from "node:path";
import { Loop } from "../support/loop.ts";
import { writeFiles } from "../support/project.ts";
import { CLEAN_PATH } from "./isolation.ts";

export const PRICES = { input: 2, cacheRead: 0.5, output: 10 };

/** `usd` is the cost of one turn. */
export const CLIS = {
  "claude-code": {
    program: "claude",
    settings: { model: "claude-sonnet-4-6" },
    usd: 0.00462,
    shell: (command) => ({ tool: "Bash", input: { command } }),
    write: (file) => ({ tool: "Write", input: { file_path: file, content: "mine\n" } }),
    read: (file) => ({ tool: "Read", input: { file_path: file } }),
    tooMany: {
      headers: { "retry-after": "3600" },
      error: { type: "rate_limit_error" },
    },
  },
  codex: {
    program: "codex",
    settings: { model: "gpt-5.5", prices: PRICES },
    usd: 0.0031,
    shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
    write: (file) => ({ tool: "apply_patch", input: `*** Begin Patch\n*** Add File: ${file}\n+mine\n*** End Patch\n` }),
    read: (file) => ({ tool: "exec_command", input: { cmd: `cat ${file}` } }),
    tooMany: { error: { type: "usage_limit_reached", resets_at: Math.round(Date.now() / 1000) + 3600 } },
  },
  gemini: {
    program: "gemini",
    settings: { model: "gemini-2.5-pro", prices: PRICES },
    usd: 0.0031,
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    write: (file) => ({ tool: "write_file", input: { file_path: file, content: "mine\n" } }),
    read: (file) => ({ tool: "read_file", input: { file_path: file } }),
    tooMany: {
      error: { code: 429, details: [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "3600s" }] },
    },
  },
  opencode: {
    program: "opencode",
    settings: { model: "anthropic/claude-sonnet-4-6" },
    usd: 0.00462,
    shell: (command) => ({ tool: "bash", input: { command, description: "run" } }),
    write: (file) => ({ tool: "write", input: { filePath: file, content: "mine\n" } }),
    read: (file) => ({ tool: "read", input: { filePath: file } }),
    // It retries by itself, and obeys the finer of the two headers.
    tooMany: { headers: { "retry-after-ms": "10", "retry-after": "3600" }, error: { type: "rate_limit_error" } },
  },
};

/** The CLIs that speak the Agent Client Protocol, set to ask before they act. */
export const OVER_ACP = {
  gemini: { agent: "acp", command: ["gemini", "--acp", "--skip-trust", "--model", "gemini-2.5-pro"] },
  opencode: {
    agent: "acp",
    command: ["opencode", "acp"],
    model: "anthropic/claude-sonnet-4-6",
    env: { OPENCODE_PERMISSION: JSON.stringify({ edit: "ask", bash: "ask", webfetch: "ask" }) },
  },
};

export const agent = (name, more = {}) => ({ agent: name, ...CLIS[name].settings, ...more });

/** The files that the loop's branch changes. It also shows that the checkout is as it was. */
export function landed(loop) {
  expect(loop.sh("git status --short --branch")).toBe("## main");
  return loop.sh("git diff --name-only main proofloop/loop").split("\n");
}

export const PASSING = {
  text: JSON.stringify({ verdict: "pass", evidence: [{ action: "read", observed: "it multiplies" }], findings: [] }),
};

// Like a real checkout, the project must lie outside of what the sandbox may write.
const codexConfig = (url) => `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
sandbox_workspace_write.exclude_slash_tmp = true
features = { plugins = false, apps = false, daemon_updates = false }
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`;

const GEMINI_SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
};

/** A loop in which all four CLIs talk to the server at `url`. */
export function loopAt({ url }, options) {
  const loop = new Loop({
    ...options,
    env: {
      PATH: CLEAN_PATH,
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy-key",
      CLAUDE_CODE_MAX_RETRIES: "0",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      SCRIPTED_KEY: "dummy-key",
      GEMINI_API_KEY: "dummy-key",
      GOOGLE_GEMINI_BASE_URL: url,
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        autoupdate: false,
        share: "disabled",
        provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: "dummy-key" } } },
      }),
    },
  });
  // Codex sets up no sandbox from a home that lies in the temporary folder.
  loop.env.TMPDIR = path.join(loop.root, "tmp");
  writeFiles(loop.root, {
    "tmp/.keep": "",
    "home/.codex/config.toml": codexConfig(url),
    "home/.gemini/settings.json": JSON.stringify(GEMINI_SETTINGS),
  });
  return loop;
}
