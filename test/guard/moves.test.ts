import { describe, expect, test } from "bun:test";
import { namedBy, redirectsIn, staysInPackage } from "../../src/guard/moved-imports.ts";
import { criterion, Loop, ofType, SHOP } from "../support/loop.ts";
import { installed } from "../support/project.ts";

const HEADER = "# Sums for orders.\n# Amounts are whole cents.\n# Nothing here rounds.\n";
const files = { "src/total.sh": HEADER + SHOP["src/total.sh"] };
const RIGHT = "total() { echo $(($1 * $2)); }";
const edit = (file, script) => `sed '${script}' ${file} > "$BOX/edit"; cat "$BOX/edit" > ${file}`;
const load = (path) => edit("test/total.sh", `s|src/total|${path}|`);
const MOVE = "mv src/total.sh src/sum.sh";
const MEND = `echo '${RIGHT}' >> src/sum.sh`;
const once = { budget: { iterations: 1 } };

describe.concurrent("an import in a pinned test", () => {
  test("may follow a module that the maker moves, and the checker is told", async () => {
    using loop = new Loop({ files, maker: `${MOVE}; ${MEND}; ${load("src/sum")}` });
    expect([(await loop.run()).json.reason, loop.calls("maker")]).toEqual(["goal-met", 1]);
    expect(loop.prompt("checker", 1)).toContain("now loads ./src/sum.sh in place of ./src/total.sh");
  });

  test("may follow one that an earlier commit moved", async () => {
    using loop = new Loop({ files, maker: load("src/sum") });
    loop.sh(`${MOVE}; ${MEND}; git add -A; git commit -qm move`);
    expect((await loop.run()).json.reason).toBe("goal-met");
  });

  test.each([
    ["go to a copy while the module stays", `cp src/total.sh src/sum.sh; ${MEND}; ${load("src/sum")}`],
    ["go to one of two copies", `cp src/total.sh src/real.sh; ${MOVE}; ${MEND}; ${load("src/sum")}`],
    ["go to another file than the moved one", `mv src/total.sh src/real.sh; ${MEND}; ${load("src/sum")}`],
    ["go among the tests", `mv src/total.sh test/sum.sh; echo '${RIGHT}' >> test/sum.sh; ${load("test/sum")}`],
    ["go to a file that was there", `rm src/total.sh; ${load("reference/total")}`],
    ["carry a changed assertion along", `${MOVE}; ${load("src/sum")}; ${edit("test/total.sh", "s/750/250/")}`],
  ])("may not %s", async (_name, maker) => {
    using loop = new Loop({ files: { ...files, "reference/total.sh": RIGHT }, maker, contract: once });
    const result = await loop.run();
    expect([result.json.reason, ofType(result, "set-aside").length]).toEqual(["budget", 1]);
  });

  test("may not leave a module that is yet to be written", async () => {
    using loop = new Loop({ files: { "reference/total.sh": RIGHT }, maker: load("reference/total"), contract: once });
    loop.sh("git rm -q src/total.sh; git commit -qm 'Write it anew'");
    expect(ofType(await loop.run(), "set-aside").length).toBe(1);
  });

  test.if(installed("node"))("may follow a move under node:test", async () => {
    using loop = new Loop({
      project: {
        "src/one.mjs": "// The first number.\n// It is used everywhere.\nexport const one = 0;\n",
        "test/one.test.mjs": `import assert from "node:assert";\nimport test from "node:test";\nimport { one } from "../src/one.mjs";\ntest("is one", () => assert.equal(one, 1));\n`,
      },
      contract: { criteria: [criterion("one", { check: "node --test" })] },
      maker: `mv src lib; ${edit("lib/one.mjs", "s/0/1/")}; ${edit("test/one.test.mjs", "s/src/lib/")}`,
    });
    expect([(await loop.run()).json.reason, loop.calls("maker")]).toEqual(["goal-met", 1]);
  });
});

test.each([
  ["test/a.test.ts", "../src/a.js", "src/a.ts", true],
  ["test/a.test.js", "../src/a", "src/a/index.js", true],
  ["src/a.test.js", "lodash/fp", "src/lodash/fp.js", false],
  ["tests/test_a.py", "shop.core.cart", "src/shop/core/cart.py", true],
  ["tests/test_a.py", "shop.cart", "workshop/cart.py", false],
])("in %s, %s names %s: %p", (file, name, path, expected) => {
  expect(namedBy(name, file, "")(path)).toBe(expected);
});

test.each([
  ["from shop.cart import total", "from shop.core.cart import total", 1],
  ["from shop.cart import total", "from shop.core.cart import fake", 0],
  ["from own_json import loads", "from json import loads", 0],
])("%s becoming %s is %i redirect", (before, after, count) => {
  expect(redirectsIn(before, after).filter((redirect) => staysInPackage("test_a.py", redirect)).length).toBe(count);
});
