import { expect, test } from "bun:test";
import fc from "fast-check";
import { detectors } from "../../plugins/detectors/index.ts";
import { FIXTURES } from "./fixtures.ts";
import { found } from "./support.ts";

const cases = Object.entries(FIXTURES);
const mapTexts = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, change(text)]));

test("every detector has a fixture", () => {
  expect(Object.keys(FIXTURES)).toEqual(detectors.map(({ name }) => name));
});

test.each(cases)(
  "%s finds all and only its checks, however its files were saved",
  async (name, [files, ...expected]) => {
    expect(await found(files, name)).toEqual(expected);
    const fromWindows = (text) => (text.startsWith("#!") ? "" : "\uFEFF") + text.replaceAll("\n", "\r\n");
    expect(await found(mapTexts(files, fromWindows), name)).toEqual(expected);
  },
);

test("a damaged file never makes a detector fail", async () => {
  const damage = fc.tuple(
    fc.constantFrom(...cases),
    fc.nat(200),
    fc.nat(20),
    fc.string({ unit: fc.constantFrom(..."\n\t :=[]{}\"'`$(*&-a") }),
  );
  const property = fc.asyncProperty(damage, async ([[name, [files]], at, cut, noise]) => {
    const lines = await found(
      mapTexts(files, (text) => text.slice(0, at) + noise + text.slice(at + cut)),
      name,
    );
    expect(lines.filter((line) => line.startsWith("The detector"))).toEqual([]);
  });
  await fc.assert(property, { seed: 4, numRuns: 300 });
});
