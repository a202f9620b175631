import type { PermissionOption, RequestPermissionResponse, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { AgentRequest } from "proofloop/sdk";
import * as v from "valibot";
import { accessOf } from "./support/access.ts";
import { isInside } from "./support/paths.ts";

type Rules = Pick<AgentRequest, "role" | "mayRun" | "directory" | "forbid">;

const HARMLESS = ["read", "search", "think"];
const WRITING = ["edit", "delete", "move"];
const Shell = v.object({ command: v.union([v.string(), v.array(v.string())]) });

function runsForbidden({ kind, title, rawInput }: ToolCallUpdate, forbid: string[]): boolean {
  const command = v.is(Shell, rawInput) ? [rawInput.command].flat() : kind === "execute" ? [title ?? ""] : [];
  const steps = [command.join(" "), ...command].flatMap((text) => text.split(/[;&|(\n]/));
  return steps.some((step) =>
    forbid.some((forbidden) => `${step.trim().replace(/\s+/g, " ")} `.startsWith(`${forbidden} `)),
  );
}

/** A maker may do all that is not forbidden. A checker may look, and with `mayRun` run commands and write in its folder. */
export function isAllowed(toolCall: ToolCallUpdate, rules: Rules): boolean {
  const [access, kind] = [accessOf(rules), toolCall.kind ?? "other"];
  if (access === "work" || (access === "run" && kind === "execute")) return !runsForbidden(toolCall, rules.forbid);
  if (access === "run" && WRITING.includes(kind))
    return (toolCall.locations ?? []).every(({ path }) => isInside(rules.directory, path));
  return HARMLESS.includes(kind);
}

/** Never "always", which an agent may write into the user's settings. */
export function answerOf(allowed: boolean, options: PermissionOption[]): RequestPermissionResponse {
  const option = options.find(({ kind }) => kind === (allowed ? "allow_once" : "reject_once"));
  return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
}
