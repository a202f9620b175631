import { expect, test } from "bun:test";
import published from "../../docs/contract.schema.json";
import { Project } from "../support/project.ts";

test("the published schema is the binary's; if not, run `npm run schema`", async () => {
  using project = new Project({}, { git: false });
  expect(JSON.parse((await project.proofloop("schema")).stdout)).toEqual(published);
});
