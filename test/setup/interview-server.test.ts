import { expect, test } from "bun:test";
import { parseContract } from "../../src/contract/parse.ts";
import { converse, KEYS, Shop } from "./support.ts";

const { enter, down, clear } = KEYS;

test("the interview asks where the built-in agent's server is", async () => {
  using shop = new Shop({ withContract: false });
  const { code } = await converse(
    shop,
    ["init", "--goal", "Right totals", "--check", "./test/total.sh"],
    [
      ["The maker:", down, down, down, down, enter],
      ["Where is the model server", "models:8080", enter],
      ["must be an address", clear, "http://models:8080", enter],
      ["Which API", down, enter],
      ["Which model", "small", enter],
      ["holds its key", enter],
      ...["The checker:", "Where does"].map((text) => [text, enter]),
      ...["iterations?", "running time?", "tokens", "Anything more?"].map((text) => [text, enter]),
      ["Wrote"],
    ],
  );
  const { maker } = parseContract(shop.read("loop-contract.md"), "loop-contract.md");
  expect([code, maker]).toEqual([0, { agent: "builtin", url: "http://models:8080", api: "anthropic", model: "small" }]);
});
