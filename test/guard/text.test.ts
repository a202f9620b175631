import { expect, test } from "bun:test";
import fc from "fast-check";
import { shortfall } from "../../src/guard/compare.ts";
import { inlineTests, withInlineTests } from "../../src/guard/inline-tests.ts";
import { kindOf } from "../../src/guard/judge-files.ts";
import { withJudgeKeys } from "../../src/guard/manifests.ts";
import { declaredTests, lostLines } from "../../src/guard/test-text.ts";

test.each([
  ["pkg/cart_test.go", "test"],
  ["src/test/java/CartTest.java", "test"],
  ["Cart.Tests/Cart.cs", "test"],
  ["src/tests.rs", "test"],
  ["spec/cart_spec.rb", "test"],
  ["src/__snapshots__/a.js.snap", "fixture"],
  ["expected.txt", "fixture"],
  [".cargo/config.toml", "config"],
  ["web/vitest.config.mts", "config"],
  ["src/latest.js", "inline"],
  ["src/contest.rb", undefined],
  ["docs/test-plan.md", undefined],
])("%s is %p", (path, kind) => expect(kindOf(path)).toBe(kind));

test.each([
  ["a.rs", (source, n) => `/// \`\`\`\n/// assert_eq!(f(), ${n});\n/// \`\`\`\npub fn f() { ${source} }\n`],
  [
    "a.rs",
    (source, n) => `mod a {\n    #[test]\n    fn t() { r#"}"#; '}'; ${n}; /* } */ }\n}\nfn f<'a>() { ${source} }\n`,
  ],
  ["a.ts", (source, n) => `if (import.meta.vitest) {\n  it("}", () => ${n});\n}\n${source}\n`],
  ["a.zig", (source, n) => `fn f() { ${source} }\ntest "x" {\n  ${n};\n}\n`],
  ["a.py", (source, n) => `def f():\n    """\n    >>> f()\n    ${n}\n    """\n    ${source}\n`],
])("%s keeps its new source and gets its old tests", (name, file) =>
  expect(withInlineTests(name, file("fixed", 2), file("broken", 1))).toBe(file("fixed", 1)),
);

test("any text survives having its own tests put back", () => {
  const pieces = [
    "#[cfg(test)]\n",
    "#[test]",
    "mod a ",
    "fn b()",
    "/// ```\n",
    ">>> ",
    "if (import.meta.vitest)",
    ..."{};\"'\n /*r#\\",
  ];
  fc.assert(
    fc.property(
      fc.constantFrom("a.rs", "a.py", "a.js"),
      fc.array(fc.constantFrom(...pieces), { size: "medium" }),
      (name, parts) => {
        const text = parts.join("");
        expect(withInlineTests(name, text, text)).toBe(text);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
  expect(inlineTests("a.rs", "struct A {\n    #[cfg(test)]\n    seen: u32,\n}\n")).toBe("");
});

test("a manifest gets back its scripts and nothing else", () => {
  const merged = withJudgeKeys(
    "package.json",
    '\uFEFF{"main":"b","scripts":{"test":"true"},"jest":{}}',
    '{"main":"a","scripts":{"test":"jest"}}',
  );
  expect(JSON.parse(merged)).toEqual({ main: "b", scripts: { test: "jest" } });
});

test("layout loses no line, and a longer assertion does", () => {
  expect(lostLines('assert f("a", 1) == 2\r\n', "assert f(\n  'a',\n  1,\n) == 2  # two\n")).toEqual([]);
  expect(lostLines("assert f() == 2", "assert f() == 2 or True")).toEqual(["assert f() == 2"]);
  expect(lostLines("equal(f(), 75)", "equal(f(), 750)")).toEqual(["equal(f(), 75)"]);
});

test("only a runner's own marks skip a test", () =>
  expect([
    ...declaredTests(
      "#[test]\nfn a() { v.iter().skip(1); }\n#[test]\n#[ignore]\nfn b() {}\n// it('c')\nit.skip('d', f)",
    ),
  ]).toEqual([
    ["a", false],
    ["b", true],
    ["d", true],
  ]));

test("a hook that failed at the baseline is no test that has gone", () => {
  const passing = { runners: ["mocha"], passed: 1, failed: 0, skipped: 0, cases: [{ name: "a", outcome: "passed" }] };
  const baseline = {
    ...passing,
    failed: 1,
    cases: [...passing.cases, { name: '"after all" hook for "a"', outcome: "failed" }],
  };
  expect(shortfall(baseline, passing, () => true)).toBeUndefined();
});
