import { dirname } from "node:path";
import type { Contract } from "../contract/schema.ts";
import type { LedgerEvent } from "../ledger/events.ts";
import { argvOf, type CommandSpec } from "../system/command.ts";
import { messageOf } from "../system/errors.ts";
import { supervise } from "../system/processes/supervise.ts";
import { xmlText } from "../system/text.ts";

const TIMEOUT_MS = 30_000;

export interface Notice {
  loop: string;
  event: "parked" | "ended";
  reason: string;
  /** One sentence for a person. Chat webhooks show a field of this name. */
  text: string;
  criterion?: string;
  options?: string[];
}

/** What a person should hear about this event, if anything. Pure. */
export function noticeOf(loop: string, event: LedgerEvent): Notice | undefined {
  if (event.type === "parked") {
    const { criterion, question, options } = event;
    return {
      loop,
      event: "parked",
      reason: "needs-human",
      text: `${loop} asks about ${criterion}: ${question}`,
      criterion,
      options,
    };
  }
  if (event.type !== "run-ended" || event.reason === "nothing-to-do") return undefined;
  return { loop, event: "ended", reason: event.reason, text: `${loop} ended ${event.reason}: ${event.detail}` };
}

async function post(url: string, notice: Notice): Promise<string | undefined> {
  // Slack reads <…> as a link or a mention, and part of the text is an agent's.
  const text = xmlText(notice.text);
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ ...notice, text }),
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  return response.ok ? undefined : `the webhook answered ${response.status}`;
}

async function call(command: CommandSpec, cwd: string, notice: Notice): Promise<string | undefined> {
  const env = {
    PROOFLOOP_EVENT: notice.event,
    PROOFLOOP_REASON: notice.reason,
    PROOFLOOP_TEXT: notice.text.replaceAll("\0", "").slice(0, 4000),
  };
  const { code } = await supervise({
    command: await argvOf(command),
    cwd,
    env,
    stdin: `${JSON.stringify(notice)}\n`,
    timeoutMs: TIMEOUT_MS,
  });
  return code === 0 ? undefined : `its command exited ${code}`;
}

/** Sends a notice by the contract's `handoff.notify`. Returns what went wrong, which never changes a run's result. */
export async function notify({ handoff, file }: Contract, notice: Notice): Promise<string | undefined> {
  const target = handoff?.notify;
  if (!target) return undefined;
  const url = typeof target === "string" && /^https?:\/\//i.test(target) ? target : undefined;
  try {
    return await (url ? post(url, notice) : call(target, dirname(file), notice));
  } catch (error) {
    // A webhook's path is its secret.
    return url ? messageOf(error).replaceAll(url, "the webhook") : messageOf(error);
  }
}
