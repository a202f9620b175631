import { dirname } from "node:path";
import type { Contract } from "../contract/schema.ts";
import type { LedgerEvent } from "../ledger/events.ts";
import { argvOf, type CommandSpec } from "../system/command.ts";
import { messageOf } from "../system/errors.ts";
import { supervise } from "../system/processes/supervise.ts";
import { clip, xmlText } from "../system/text.ts";

const TIMEOUT_MS = 30_000;
const DISCORD_LIMIT = 2000;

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

/** Part of the text is an agent's, so it must not mention or link anyone. Slack shows `text`, and Discord `content`. */
const bodyOf = (notice: Notice): object => ({
  ...notice,
  text: xmlText(notice.text),
  content: clip(notice.text.replace(/[\\[<]/g, "\\$&"), DISCORD_LIMIT).toWellFormed(),
  allowed_mentions: { parse: [] },
});

async function post(url: string, notice: Notice): Promise<string | undefined> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(bodyOf(notice)),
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
