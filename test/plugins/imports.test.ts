import { expect, test } from "bun:test";
import fc from "fast-check";
import { importsOf } from "../../src/host/imports.ts";

const FORMS = [
  (name) => `import a, { b } from "${name}";`,
  (name) => `import /* why */ '${name}'`,
  (name) => `export*from"${name}";`,
  (name) => `await import(\n\`${name}\`, { with: {} });`,
  (name) => `const c: Thing<string> = require("${name}");`,
  (name) => `\`a \${await import("${name}")} b\`;`,
];
const NOISE = [
  '// import "comment"',
  "/* require(x) */",
  "const text = \"import 'text'\";",
  'const pattern = /["`]/;',
  'Array.from("abc"); rules.require(name); import.meta.url;',
];

test("every import is found, and nothing that only looks like one", async () => {
  const name = fc.stringMatching(/^\.\/[a-z]{1,8}\.ts$/);
  const parts = fc.array(fc.tuple(fc.constantFrom(...NOISE), fc.constantFrom(...FORMS), name));
  await fc.assert(
    fc.property(parts, (all) => {
      const source = all.map(([noise, form, specifier]) => `${noise}\n${form(specifier)}`).join("\n");
      expect(importsOf(source)).toEqual({ specifiers: all.map(([, , specifier]) => specifier), computed: false });
    }),
    { seed: 5 },
  );
});

test.each(["import(name)", 'require("./" + name)', "import(`./${name}.ts`)"])("%s is computed", (source) => {
  expect(importsOf(source).computed).toBe(true);
});
