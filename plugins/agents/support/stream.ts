import type { AgentEvent } from "proofloop/sdk";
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

export const ToolInput = v.fallback(v.record(v.string(), v.unknown()), {});

const TELLING_INPUTS = ["command", "pattern", "file_path", "filePath", "dir_path", "path", "url", "description"];

export function toolEvent(name: string, input: Record<string, unknown>): Extract<AgentEvent, { type: "tool" }> {
  const detail = TELLING_INPUTS.map((key) => input[key]).find((value) => typeof value === "string");
  return { type: "tool", name, detail };
}
