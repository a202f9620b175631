// An adapter may be anybody's code, so all that it returns is checked.

import type { AgentEvent, Launch, Usage } from "proofloop/sdk";
import * as v from "valibot";
import { valid } from "../system/json.ts";

export const usageOf = (figure: v.GenericSchema<unknown, number | undefined>): v.GenericSchema<unknown, Usage> =>
  v.object({
    inputTokens: figure,
    cacheReadTokens: figure,
    cacheWriteTokens: figure,
    outputTokens: figure,
    usd: figure,
  });

const Figure = v.optional(v.pipe(v.number(), v.finite(), v.minValue(0)));
const KINDS = [
  "rate-limit",
  "authentication",
  "billing",
  "setup",
  "overflow",
  "outage",
  "permission",
  "other",
] as const;

const Events = v.array(
  v.variant("type", [
    v.object({ type: v.literal("text"), text: v.string() }),
    v.object({ type: v.literal("reply"), text: v.string() }),
    v.object({ type: v.literal("progress"), text: v.string() }),
    v.object({ type: v.literal("tool"), name: v.string(), detail: v.optional(v.string()) }),
    v.object({ type: v.literal("usage"), usage: usageOf(Figure), closing: v.optional(v.boolean()) }),
    v.object({ type: v.literal("done"), pending: v.optional(v.boolean()) }),
    v.object({ type: v.literal("working") }),
    v.object({ type: v.literal("left-running"), programs: v.array(v.string()) }),
    v.object({ type: v.literal("unlogged") }),
    v.object({
      type: v.literal("failure"),
      failure: v.object({ kind: v.picklist(KINDS), message: v.string(), resetsAt: Figure }),
    }),
  ]),
);

const Word = v.pipe(v.string(), v.excludes("\0"));
const LaunchSchema = v.object({
  command: v.pipe(v.array(Word), v.minLength(1)),
  env: v.optional(v.record(Word, Word)),
  stdin: v.optional(v.string()),
  files: v.optional(v.record(v.pipe(v.string(), v.regex(/^\w[\w.-]*$/)), v.string())),
  state: v.optional(v.array(Word)),
  sandbox: v.optional(v.picklist(["narrow", "own"])),
});

function checked<Output>(schema: v.GenericSchema<unknown, Output>, value: unknown, source: string): Output {
  if (value instanceof Promise) {
    value.catch(() => {});
    throw new Error(`${source} must not be async`);
  }
  return valid(schema, value, `what ${source} returned`);
}

export const checkedLaunch = (value: unknown): Launch => checked(LaunchSchema, value, "its launch");
export const checkedEvents = (value: unknown): AgentEvent[] => checked(Events, value, "its reader");

export function checkedReader<Reader>(value: Reader): Reader {
  checked(v.function(), value, "its reader");
  return value;
}
