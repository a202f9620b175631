import { join, sep } from "node:path";
import type { AgentRequest } from "proofloop/sdk";
import * as v from "valibot";
import { homeOf, readSettings, repositoryOf } from "./support/trust.ts";

const State = v.object({
  projects: v.record(v.string(), v.object({ hasTrustDialogAccepted: v.optional(v.boolean()) })),
});
const Names = v.optional(v.array(v.string()), []);
const Settings = v.object({ permissions: v.object({ allow: Names, additionalDirectories: Names }) });
type Settings = v.InferOutput<typeof Settings>;

/** What a trusted checkout's settings grant. In a copy, Claude Code obeys the other settings and drops these. */
export function grantsOfCheckout({ checkout, env }: AgentRequest): Settings | undefined {
  if (!checkout) return undefined;
  const root = repositoryOf(checkout);
  const state = readSettings(join(env.CLAUDE_CONFIG_DIR || homeOf(env), ".claude.json"), JSON.parse, State);
  if (!state?.projects[root.replaceAll(sep, "/")]?.hasTrustDialogAccepted) return undefined;
  const files = [join(checkout, ".claude/settings.json"), join(root, ".claude/settings.local.json")];
  const grants = files.flatMap((file) => readSettings(file, JSON.parse, Settings)?.permissions ?? []);
  return {
    permissions: {
      allow: grants.flatMap(({ allow }) => allow),
      additionalDirectories: grants.flatMap(({ additionalDirectories }) => additionalDirectories),
    },
  };
}
