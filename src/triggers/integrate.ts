// The hook and the skill that bring Proofloop into an interactive agent.

import { join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import * as v from "valibot";
import { parseSettings } from "../mcp/settings.ts";
import { formatCommand } from "../system/command.ts";
import { messageOf, Refusal } from "../system/errors.ts";
import { readTextIfPresent } from "../system/files.ts";
import { valid } from "../system/json.ts";
import { lastingCommand, onLastingPath } from "../system/lasting-command.ts";
import { didYouMean } from "../system/suggest.ts";
import { readVerbatim } from "../system/verbatim.ts";

const AGENTS = new Map([
  [
    "claude-code",
    { hooks: ".claude/settings.json", skills: ".claude/skills", next: "Commit both, and start Claude Code again." },
  ],
  [
    "codex",
    {
      hooks: ".codex/hooks.json",
      skills: ".agents/skills",
      next: "Commit both, then review the hook in Codex, which skips it until you have.",
    },
  ],
]);
/** A hook runs checks and a checker, which take far longer than an agent waits by default. */
const TIMEOUT_SECONDS = 3600;

const SKILL = `---
name: proofloop
description: Work towards a goal until it is proven. Use when the user wants a loop, unattended work, or "keep going until the tests pass".
---

1. Ask first how a machine will know that the work is done. If nothing can tell, say that a loop is the wrong tool, and help to find an acceptance check.
2. Run \`proofloop discover\`. Ask only what it leaves open: the goal, what must not change, the budget, and whether this environment reaches production.
3. Write the contract with \`proofloop init --yes --goal "the goal" --check "the check"\`, and have the user read loop-contract.md. From then on only they change it.
4. Run \`proofloop doctor\`, and mend what it finds.
5. To work unattended, have the user start \`proofloop run\`. To work here, take \`usd\` and \`tokens\` out of the budget before they approve it, since your own spend cannot be metered, and begin. When you stop, Proofloop runs the check and a checker, and sends you back until both agree. It judges nothing while a background task of yours runs, so end your servers first.
6. Do not commit, and leave existing tests and the check as they are. If only the user can unblock you, end your reply with {"blocked": "your question"}.
7. Report what \`proofloop status\` says, not what you believe.
`;

const Settings = v.object({ hooks: v.optional(v.object({ Stop: v.optional(v.array(v.unknown()), []) }), {}) });

export interface Integration {
  /** `text` is the whole file as it should be. */
  files: { path: string; text: string; changed: boolean }[];
  next: string;
}

function withHook(source: string, path: string, command: string): string {
  const [mark, json] = source.startsWith("\uFEFF") ? ["\uFEFF", source.slice(1)] : ["", source];
  const { hooks } = valid(Settings, parseSettings(path, json), "it");
  if (/proofloop[^"]* hook"/.test(JSON.stringify(hooks.Stop))) return source;
  const entry = { hooks: [{ type: "command", command, timeout: TIMEOUT_SECONDS }] };
  const formattingOptions = { insertSpaces: !/^\t/m.test(json), tabSize: 2 };
  return mark + applyEdits(json, modify(json, ["hooks", "Stop", -1], entry, { formattingOptions }));
}

function settingsFile(project: string, path: string): Integration["files"][number] {
  const command = formatCommand([...(onLastingPath(project) ? ["proofloop"] : lastingCommand()), "hook"]);
  try {
    const before = readVerbatim(join(project, path));
    const text = withHook(before, path, command);
    return { path, text, changed: text !== before };
  } catch (error) {
    throw new Refusal(
      `${path} is not a valid settings file, so it was left alone: ${messageOf(error)}.`,
      "Mend it first.",
    );
  }
}

/** What `agent` needs in `project`. Writes nothing, and never replaces a skill that is there. */
export function integration(agent: string, project: string): Integration {
  const [paths, names] = [AGENTS.get(agent.toLowerCase()), [...AGENTS.keys()]];
  if (!paths)
    throw new Refusal(
      `There is no hook for "${agent}". ${didYouMean(agent, names)}`,
      `Choose from: ${names.join(", ")}.`,
    );
  const path = `${paths.skills}/proofloop/SKILL.md`;
  const own = readTextIfPresent(join(project, path));
  return {
    files: [settingsFile(project, paths.hooks), { path, text: own || SKILL, changed: !own }],
    next: paths.next,
  };
}
