import type { Runner } from "proofloop/sdk";
import { PUBLISHES, TASKS } from "./support/commands.ts";
import { NODE } from "./support/projects.ts";

export const turbo: Runner = {
  name: "turbo",
  programs: ["turbo"],
  needs: NODE,
  checks: TASKS,
  unsafe: PUBLISHES,
  quiet: /--output-logs[= ](?:errors-only|none|hash-only)/,
  quietSetting: { files: ["turbo.json", "turbo.jsonc"], pattern: /"output(?:Logs|Mode)"\s*:\s*"errors-only"/ },
  cache: {
    env: { TURBO_FORCE: "true" },
    reported:
      /^(?<name>\S+): cache (?:miss, executing|bypass, force executing|(?<cached>hit\b.*, (?:replaying|suppressing) logs))/,
  },
};
