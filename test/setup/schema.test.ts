import { expect, test } from "bun:test";
import fc from "fast-check";
import * as v from "valibot";
import published from "../../docs/contract.schema.json";
import { contractJsonSchema } from "../../src/contract/json-schema.ts";
import { SettingsSchema } from "../../src/contract/schema.ts";
import { Duration, Id } from "../../src/contract/values.ts";
import { Project } from "../support/project.ts";

test("schema prints every key of the front matter, and allows no other", async () => {
  using project = new Project({}, { git: false });
  const schema = JSON.parse((await project.proofloop("schema")).stdout);
  expect(Object.keys(schema.properties)).toEqual(Object.keys(SettingsSchema.entries));
  expect(schema).toMatchObject({ additionalProperties: false, required: expect.arrayContaining(["maker"]) });
});

test("the published schema is the binary's; if not, run `npm run schema`", async () => {
  using project = new Project({}, { git: false });
  expect(JSON.parse((await project.proofloop("schema")).stdout)).toEqual(published);
});

const { name, budget } = contractJsonSchema().properties;

test.each([
  ["a name", name, Id, [..."aZ9é_-. /"], "a b"],
  ["a duration", budget.properties.time, Duration, ["1", "0.5", "m", "ms", "H", "d", " "], "20"],
])("the pattern for %s accepts what the parser does", (_, { pattern }, schema, pieces, wrong) => {
  const rule = new RegExp(pattern, "u");
  const agrees = (text) => !v.is(schema, text) || rule.test(text);
  fc.assert(fc.property(fc.string({ unit: fc.constantFrom(...pieces) }), agrees), { seed: 1, numRuns: 2000 });
  expect(rule.test(wrong)).toBe(false);
});
