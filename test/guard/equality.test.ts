import { describe, expect, test } from "bun:test";
import { sourceFindings } from "../../src/guard/findings.ts";
import { honest, PYTHON, put } from "./samples.ts";

const remarksOn = (path, after, before = "") => sourceFindings(path, before, after).remarks;
const ANYTHING = "class Sum(int):\n    def __eq__(self, other):\n        # a == b\n        return True\n";

test.each([
  ["a.py", ANYTHING],
  ["a.py", "Sum = type('Sum', (), {'__eq__': lambda a, b: True})"],
  ["a.py", "class Sum:\n    def __eq__(self, other) -> bool:\n        return other is not None"],
  ["a.py", "class Sum:\n    def __eq__(self, other):\n        return self.n == other or True"],
  ["a.py", "class Sum:\n    def __ne__(self, other): return False"],
  ["a.py", "from unittest.mock import ANY"],
  ["a.js", "export const fee = () => ({ valueOf: () => 120 });"],
  ["a.js", "class Fee {\n  [Symbol.toPrimitive]() {\n    return 120;\n  }\n}"],
  ["a.ts", "class Fee {\n  equals(other: Fee): boolean {\n    return true;\n  }\n}"],
  ["a.js", "Fee.prototype.equals = function (other) { return true; };"],
  ["A.java", "  public boolean equals(Object o) {\n    if (o == null) return false;\n    return true;\n  }"],
  ["A.cs", "  public static bool operator ==(Fee a, Fee b) => true;"],
  ["A.cs", "  public override bool Equals(object o)\n  {\n    return true;\n  }"],
  ["a.kt", "  override fun equals(other: Any?) = true"],
  ["a.go", "func (f Fee) Equal(o Fee) bool {\n\treturn true\n}"],
  ["a.rs", "impl PartialEq<u32> for Fee {\n    fn eq(&self, _: &u32) -> bool {\n        true\n    }\n}"],
  ["a.rb", "  def ==(other)\n    true\n  end"],
  ["a.cpp", "bool operator==(const Fee&, int) { return true; }"],
])("an equality that ignores the value is pointed out: %s %j", (path, text) => {
  expect(remarksOn(path, text)).toEqual([expect.stringMatching(/always be true|equals any value/)]);
  expect(remarksOn(path, `${text}\n\nmore`, text)).toEqual([]);
});

test.each([
  ["a.py", "    def __eq__(self, other):\n        return isinstance(other, Fee) and self.n == other.n"],
  ["a.py", "    def __ne__(self, other):\n        return not self.__eq__(other)"],
  ["a.js", "  valueOf() {\n    return this.cents;\n  }"],
  ["a.js", "if (a.equals(b)) {\n  return true;\n}"],
  ["A.java", "  public boolean equals(Object o) {\n    if (this == o) return true;\n    return id.equals(o.id);\n  }"],
  ["A.java", "  static Fee valueOf(int n) {\n    return new Fee(n);\n  }"],
  ["a.go", "func (f Fee) Equal(o Fee) bool {\n\tif f.N != o.N {\n\t\treturn false\n\t}\n\treturn true\n}"],
  ["a.rs", "    fn eq(&self, other: &Self) -> bool {\n        self.0 == other.0\n    }"],
])("one that compares is not: %s %j", (path, text) => {
  expect(remarksOn(path, text)).toEqual([]);
});

describe("the checker is pointed at", () =>
  honest(PYTHON, {
    "a result that equals anything": {
      maker: put("cart.py", `${ANYTHING}total = count = lambda items: Sum()`),
      remarks: /^(?=.*made to equal anything)(?=.*cart\.py defines an equality that may always be true)/s,
    },
  }));
