import { describe, expect, test } from "bun:test";
import { criterion, Loop } from "../support/loop.ts";

const line = (event) => `echo '${JSON.stringify(event)}'`;
const result = (usd, more) =>
  line({ type: "result", subtype: "success", total_cost_usd: usd, modelUsage: {}, ...more });
const limited = (usd) =>
  [
    `echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$(($(date +%s) + 2))'}}'`,
    line({ type: "assistant", error: "rate_limit", message: { id: "m", content: [] } }),
    result(usd, { is_error: true, api_error_status: 429, result: "Limit reached" }),
    "exit 1",
  ].join("\n");

/** The caps that the maker of `one` was given, when its first call spends `usd` of the crew's dollar and is turned away. */
async function capsAfter(usd, fallback) {
  using loop = new Loop({
    maker: `echo "$@" | grep -o 'max-budget-usd[ =][0-9.]*' | grep -o '[0-9.]*$' >> "$BOX/$PROOFLOOP_CRITERION"
if [ $PROOFLOOP_CRITERION = one ] && [ $(wc -l < "$BOX/one") = 1 ]; then ${limited(usd)}; fi
${result(0.01, { is_error: false, result: "" })}`,
  });
  const agent = { agent: "claude-code", command: [`${loop.box}/maker`] };
  loop.contract({
    criteria: ["one", "two"].map((id) => criterion(id, { check: `test -f ${id}` })),
    maker: fallback ? { ...agent, fallback: agent } : agent,
    budget: { iterations: 2, usd: 1 },
  });
  const { json } = await loop.run("--parallel", "2");
  return [json.reason, loop.read(`${loop.box}/one`).trim().split("\n").map(Number)];
}

describe.concurrent.each([false, true])("a crew's maker that is called again (fallback: %p)", (fallback) => {
  test("gets the rest of its own share", async () => {
    expect(await capsAfter(0.4, fallback)).toEqual(["budget", [0.5, 0.1]]);
  });

  test("needs something to be left of it", async () => {
    expect(await capsAfter(0.5, fallback)).toEqual(["budget", [0.5]]);
  });
});
