// Mends the tool calls in a stream of chat completions, where a server departs from the API.

import * as v from "valibot";

const Call = v.object({
  index: v.nullish(v.number()),
  id: v.nullish(v.string()),
  function: v.object({ name: v.nullish(v.string()), arguments: v.optional(v.unknown()) }),
});
const Chunk = v.object({ choices: v.array(v.object({ delta: v.object({ tool_calls: v.array(Call) }) })) });

/** For one reply. It changes each chunk in place. */
export function chunkMender(): (chunk: unknown) => void {
  const latestAt = new Map<number, { id?: string | null; index: number }>();
  let calls = 0;
  return (chunk) => {
    if (!v.is(Chunk, chunk)) return;
    for (const call of chunk.choices.flatMap(({ delta }) => delta.tool_calls)) {
      const { id, index, function: given } = call;
      // Some versions of llama.cpp send an object, where the API has JSON text.
      if (given.arguments && typeof given.arguments === "object") given.arguments = JSON.stringify(given.arguments);
      if (typeof index !== "number") continue;
      // Some servers number every call 0. A name with a new id starts another call.
      const known = latestAt.get(index);
      const latest = !known || (given.name && id && known.id && id !== known.id) ? { id, index: calls++ } : known;
      latestAt.set(index, latest);
      call.index = latest.index;
    }
  };
}
