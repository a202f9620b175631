// What a request that failed means, in words for the user, and whether to send it again.

import { setTimeout as sleep } from "node:timers/promises";
import { getOverflowPatterns } from "@earendil-works/pi-ai/utils/overflow";
import type { AgentFailure, Endpoint } from "proofloop/sdk";
import * as v from "valibot";
import { inSeconds, kindOf } from "../support/failures.ts";
import { Failure, type Task } from "./task.ts";

export interface Fault {
  /** Left out if the server was not reached. */
  status?: number;
  text: string;
  retryAfter?: string | null;
  /** Of a reply that had begun: it broke off, or the server ended it on purpose, as a content filter does. */
  ending?: "broken" | "refused";
}

const Said = v.object({ message: v.string() });
const ErrorBody = v.pipe(
  v.string(),
  v.parseJson(),
  v.union([v.object({ error: v.union([v.string(), Said]) }), v.object({ detail: v.string() }), Said]),
  v.transform((body) => ("error" in body ? body.error : "detail" in body ? body.detail : body)),
  v.transform((error) => (typeof error === "string" ? error : error.message)),
);

const CERTIFICATE = /certificate|CERT_|UnknownIssuer|UNABLE_TO_VERIFY/i;
const UNKNOWN_MODEL =
  /model_not_found|(?:unknown|invalid|no such|not a valid) model|model\b.{0,200}(?:not found|not exist)|not_found_error.{0,40}model/i;
const NO_TOOLS = /not support tool|tools? (?:are |is )?not supported|tool.choice|--jinja|support tool use/i;

function wordsOf(text: string, key: string | undefined): string {
  const { success, output } = v.safeParse(ErrorBody, text);
  const words = success ? output : text.trimStart().startsWith("<") ? "a web page" : text;
  const hidden = key && key.length >= 6 ? words.replaceAll(key, "[redacted]") : words;
  return hidden.replace(/\s+/g, " ").trim().slice(0, 200);
}

function resetOf(retryAfter: Fault["retryAfter"]): number | undefined {
  return retryAfter ? (inSeconds(Number(retryAfter)) ?? (Date.parse(retryAfter) || undefined)) : undefined;
}

export const tooSmall = ({ url }: Endpoint): string =>
  `The server at ${url} has too small a context for the prompt and one step of work. Give the model a larger one.`;

export const mayBeUnknownModel = ({ status, text }: Fault): boolean =>
  status === 404 || (status !== undefined && status !== 401 && status !== 429 && UNKNOWN_MODEL.test(text));

/** `offered` are the server's models, if it has been asked for them. Pure. */
export function failureOf(
  fault: Fault,
  { endpoint, model }: Pick<Task, "endpoint" | "model">,
  offered: string[] = [],
): AgentFailure & { mayBeSetup?: boolean } {
  const { status, text, ending } = fault;
  const [server, words] = [`The server at ${endpoint.url}`, wordsOf(text, endpoint.key)];
  const says = (what: string, next = ""): string =>
    `${server} ${what}. ${next && `${next} `}(${[status, words].filter(Boolean).join(": ")})`;
  const setup = (what: string, next: string): AgentFailure => ({ kind: "setup", message: says(what, next) });
  const [kind, resetsAt] = [kindOf(status, text), resetOf(fault.retryAfter)];

  if (kind === "billing") return { kind, message: says("wants payment") };
  if (kind === "rate-limit") return { kind, resetsAt, message: says("limits the rate of requests") };
  if (
    kind === "overflow" ||
    getOverflowPatterns().some((pattern) => pattern.test(text)) ||
    /context (?:size|limit)/i.test(text)
  )
    return {
      kind: "overflow",
      message: says("has too small a context for the prompt", "Give the model a larger one."),
    };
  if (ending === "refused") return { kind: "other", message: says("would not finish its reply") };
  if (ending) return { kind: "outage", message: says("broke off its reply") };
  if (status === 407 || (status === undefined && /proxy.*\b407\b/i.test(text)))
    return setup("lies behind a proxy that wants a password", "Put it in HTTPS_PROXY or HTTP_PROXY.");
  if (status === undefined)
    return CERTIFICATE.test(text)
      ? setup("has a certificate that is not trusted", "Name its authority's file in NODE_EXTRA_CA_CERTS.")
      : { kind: "outage", mayBeSetup: true, message: says("cannot be reached", "Start it, or correct `url`.") };
  if (status !== 401 && NO_TOOLS.test(text))
    return setup(`cannot call tools with ${model}`, "Choose another model, or turn tool calls on in the server.");
  const isUnlisted = offered.length > 0 && !offered.includes(model ?? "");
  if (mayBeUnknownModel(fault) && (isUnlisted || UNKNOWN_MODEL.test(text)))
    return setup(
      `has no model "${model}"`,
      `Correct \`model\`${isUnlisted ? `. It offers: ${offered.slice(0, 8).join(", ")}` : ""}.`,
    );
  if (kind === "authentication")
    return endpoint.key
      ? { kind, message: says("refused the key", "Correct the variable that `keyFrom` names.") }
      : { kind, message: says("wants a key, and none was sent", "Name its variable with `keyFrom` or --key-from.") };
  if (kind === "outage")
    return { kind, resetsAt, message: says(/loading/i.test(text) ? "is still loading its model" : "has failed") };
  if (status < 400 || status === 404 || status === 405)
    return setup(
      `does not speak the ${endpoint.api} API at that address`,
      "Correct `url`, which most often ends in /v1, or `api`.",
    );
  return { kind: "other", mayBeSetup: true, message: says("refused the request") };
}

const TRIES = { atFirst: 3, underWay: 6 };
const LONGEST_PAUSE_MS = 65_000;

/**
 * Waits before the next try, or ends the call. The core does the long waiting, since it can show it, bound it and use a
 * fallback. But it starts the call anew, so a conversation that is under way is worth some patience here.
 */
export async function persist(
  { mayBeSetup, ...failure }: ReturnType<typeof failureOf>,
  { hasAnswered, probe }: Task,
  { tries, isUnderWay }: { tries: number; isUnderWay: boolean },
): Promise<void> {
  const pause = Math.max((failure.resetsAt ?? 0) - Date.now(), 1000 * 2 ** tries);
  const passes = !probe && (failure.kind === "rate-limit" || failure.kind === "outage");
  const isWorthIt = isUnderWay
    ? tries < TRIES.underWay && pause < LONGEST_PAUSE_MS
    : tries < TRIES.atFirst && !failure.resetsAt;
  if (passes && isWorthIt) return sleep(pause);
  // A server that has never answered is more likely set up wrongly than in passing trouble.
  throw new Failure(mayBeSetup && !hasAnswered && !isUnderWay ? { ...failure, kind: "setup" } : failure);
}
