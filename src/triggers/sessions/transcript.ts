// What a session of Claude Code or Codex has done, from the transcript that its Stop event names.

import * as v from "valibot";
import { codeOf } from "../../system/errors.ts";
import { linesOf } from "../../system/lines.ts";

export interface Activity {
  startedAt: number;
  /** The user has asked for Proofloop, or the agent has set a loop up. */
  asked: boolean;
  /** From when to when each of its tools ran, in milliseconds since the epoch. */
  toolRuns: { from: number; to: number }[];
}

/** A part of a message in Claude Code's transcript, or an item in Codex's. */
const Part = v.object({
  type: v.string(),
  text: v.fallback(v.string(), ""),
  id: v.fallback(v.string(), ""),
  tool_use_id: v.optional(v.string()),
  call_id: v.optional(v.string()),
  input: v.optional(v.unknown()),
  arguments: v.optional(v.unknown()),
});
type Part = v.InferOutput<typeof Part>;

const Parts = v.union([
  v.array(Part),
  v.pipe(
    v.string(),
    v.transform((text): Part[] => [{ type: "text", text, id: "" }]),
  ),
]);

const Row = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    type: v.picklist(["user", "assistant", "response_item"]),
    timestamp: v.pipe(v.string(), v.transform(Date.parse), v.finite()),
    message: v.optional(v.object({ content: Parts })),
    payload: v.optional(v.object({ ...Part.entries, role: v.optional(v.string()), content: v.nullish(Parts) })),
  }),
);

/** The name as a word, and not as part of a path or of a command that only looks. */
const ASKS = /(?<![\w./-])\/?proofloop(?![\w/-]| status| report)|\bloop-contract\b/i;
const SETS_UP = /\bproofloop init\b|"skill":"proofloop"/;
/** Codex puts the project's instructions into a message of the user's. */
const INSTRUCTIONS = "# AGENTS.md";

/** Undefined if the file cannot be read, or has a form that is not known. */
export function activityIn(file: string): Activity | undefined {
  const runs = new Map<string, Activity["toolRuns"][number]>();
  let [startedAt, asked] = [Number.POSITIVE_INFINITY, false];
  try {
    for (const line of linesOf(file)) {
      const { success, output: row } = v.safeParse(Row, line);
      if (!success) continue;
      const { type, timestamp, message, payload } = row;
      startedAt = Math.min(startedAt, timestamp);
      for (const part of message?.content ?? payload?.content ?? (payload ? [payload] : [])) {
        const id = part.tool_use_id ?? part.call_id ?? (part.type === "tool_use" ? part.id : undefined);
        const begun = id === undefined ? undefined : runs.get(id);
        if (begun) begun.to = timestamp;
        else if (id !== undefined) runs.set(id, { from: timestamp, to: timestamp });
        asked ||= SETS_UP.test(JSON.stringify(part.input ?? part.arguments ?? ""));
        asked ||= (payload?.role ?? type) === "user" && !part.text.startsWith(INSTRUCTIONS) && ASKS.test(part.text);
      }
    }
  } catch (error) {
    if (!codeOf(error)) throw error;
    return undefined;
  }
  return Number.isFinite(startedAt) ? { startedAt, asked, toolRuns: [...runs.values()] } : undefined;
}
