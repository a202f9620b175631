import type { AgentEvent, AgentFailure, FailureKind } from "proofloop/sdk";

const BILLING = /credit balance|insufficient[_ ](?:quota|credits|funds|balance)|payment required/i;

const OVERFLOW = /context[_ ](?:window|length)|prompt is too long|input token count|input_too_large/i;

/** The kind of an API's error. `error` is the API's own text, which tells apart the errors that share a status. */
export function kindOf(status: number | undefined, error: string): FailureKind {
  if (status === 402 || BILLING.test(error)) return "billing";
  if (status === 429) return "rate-limit";
  if (status === 401 || status === 403 || /API key (?:not valid|expired|is missing)/i.test(error))
    return "authentication";
  if (status === 413 || OVERFLOW.test(error)) return "overflow";
  return status !== undefined && (status === 408 || status >= 500) ? "outage" : "other";
}

export const failed = (failure: AgentFailure): AgentEvent => ({ type: "failure", failure });

export const inSeconds = (seconds: number): number | undefined =>
  Number.isFinite(seconds) ? Date.now() + Math.ceil(seconds * 1000) : undefined;

/** Why a program ended without its closing event. */
export const lastWords = (code: number, stderr: string): string =>
  stderr.trim().slice(-400) || `It exited ${code} before it had finished.`;
