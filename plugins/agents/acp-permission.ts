import type { PermissionOption, RequestPermissionResponse, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { AgentRequest } from "proofloop/sdk";
import * as v from "valibot";

type Rules = Pick<AgentRequest, "role" | "forbid">;

const HARMLESS = ["read", "search", "think"];
const Shell = v.object({ command: v.union([v.string(), v.array(v.string())]) });

function runsForbidden({ kind, title, rawInput }: ToolCallUpdate, forbid: string[]): boolean {
  const command = v.is(Shell, rawInput) ? [rawInput.command].flat() : kind === "execute" ? [title ?? ""] : [];
  const steps = [command.join(" "), ...command].flatMap((text) => text.split(/[;&|(\n]/));
  return steps.some((step) =>
    forbid.some((forbidden) => `${step.trim().replace(/\s+/g, " ")} `.startsWith(`${forbidden} `)),
  );
}

/** A maker may do all that is not forbidden, and a checker may only look. */
export const isAllowed = (toolCall: ToolCallUpdate, { role, forbid }: Rules): boolean =>
  role === "maker" ? !runsForbidden(toolCall, forbid) : HARMLESS.includes(toolCall.kind ?? "other");

/** Never "always", which an agent may write into the user's settings. */
export function answerOf(allowed: boolean, options: PermissionOption[]): RequestPermissionResponse {
  const option = options.find(({ kind }) => kind === (allowed ? "allow_once" : "reject_once"));
  return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
}
