// What the adapters for JSON streams have in common.
import type { AgentEvent, AgentFailure, FailureKind, Usage } from "proofloop/sdk";
import * as v from "valibot";

/** Reads one line of JSON. A line of any other shape gives undefined, since these streams gain new events often. */
export function jsonLine<Schema extends v.GenericSchema>(
  schema: Schema,
): (line: string) => v.InferOutput<Schema> | undefined {
  const Line = v.pipe(v.string(), v.parseJson(), schema);
  return (line) => {
    const { success, output } = v.safeParse(Line, line);
    return success ? output : undefined;
  };
}

export const Tokens = v.nullish(v.pipe(v.number(), v.minValue(0)), 0);

export type TokenCount = Required<Omit<Usage, "usd">>;

export const NO_TOKENS: TokenCount = { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };

export const plus = (a: TokenCount, b: TokenCount, sign = 1): TokenCount => ({
  inputTokens: a.inputTokens + sign * b.inputTokens,
  cacheReadTokens: a.cacheReadTokens + sign * b.cacheReadTokens,
  cacheWriteTokens: a.cacheWriteTokens + sign * b.cacheWriteTokens,
  outputTokens: a.outputTokens + sign * b.outputTokens,
});

export const total = (counts: TokenCount[]): TokenCount => counts.reduce((sum, next) => plus(sum, next), NO_TOKENS);

export const ToolInput = v.fallback(v.record(v.string(), v.unknown()), {});

const TELLING_INPUTS = ["command", "pattern", "file_path", "filePath", "dir_path", "path", "url", "description"];

export function toolEvent(name: string, input: Record<string, unknown>): AgentEvent {
  const detail = TELLING_INPUTS.map((key) => input[key]).find((value) => typeof value === "string");
  return { type: "tool", name, detail };
}

export const hasFlag = (args: string[], ...flags: string[]): boolean =>
  args.some((arg) => flags.includes(arg.split("=")[0] ?? ""));

/** Some agents attach the file that `@name` mentions, and a prompt quotes text that nobody vouches for. */
export function literal(prompt: string, mention: RegExp): string {
  const escaped = prompt.replace(mention, "\\@");
  return escaped === prompt ? prompt : `In this message "\\@" stands for a plain at sign.\n\n${escaped}`;
}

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
