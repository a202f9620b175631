// Codex confines its commands itself. That must fit the work, and the sandbox that Proofloop puts around Codex.

import { join } from "node:path";
import type { AgentRequest, Launch } from "proofloop/sdk";
import { parse } from "smol-toml";
import * as v from "valibot";
import { codexHome } from "./codex-sessions.ts";
import { accessOf } from "./support/access.ts";
import { hasFlag } from "./support/launch.ts";
import { readSettings } from "./support/trust.ts";

const UNCONFINED = ["--dangerously-bypass-approvals-and-sandbox", "--yolo"];
export const SANDBOX_FLAGS: string[] = ["-s", "--sandbox", "--approve-for-me", ...UNCONFINED];

const Config = v.object({ sandbox_workspace_write: v.object({ network_access: v.boolean() }) });

/** Without the network no package can be installed, and no test can open a port. The user's own choice stands. */
function roomToWork({ env, writable = [] }: AgentRequest): string[] {
  const isDecided = readSettings(join(codexHome(env), "config.toml"), parse, Config) !== undefined;
  return [
    ...(isDecided ? [] : ["-c", "sandbox_workspace_write.network_access=true"]),
    ...writable.flatMap((folder) => ["--add-dir", folder]),
  ];
}

export function sandboxOf(request: AgentRequest): { flags: string[]; sandbox?: Launch["sandbox"] } {
  const { args, sandbox: outer } = request;
  const own = outer && outer !== "bubblewrap" ? "own" : undefined;
  // Codex refuses a second choice of sandbox.
  if (hasFlag(args, ...SANDBOX_FLAGS)) {
    const isOff = hasFlag(args, ...UNCONFINED) || args.some((arg) => arg.endsWith("danger-full-access"));
    return { flags: [], sandbox: isOff ? undefined : own };
  }
  // Only its own sandbox keeps a checker that may not act from the network.
  if (accessOf(request) === "read") return { flags: ["--sandbox", "read-only"], sandbox: own };
  if (own) return { flags: ["--sandbox", "danger-full-access"], sandbox: "narrow" };
  return { flags: ["--sandbox", "workspace-write", ...roomToWork(request)] };
}
