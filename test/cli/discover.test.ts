import { expect, test } from "bun:test";
import { Project } from "../support/project.ts";

test("discover cites a package.json script, however the file was saved", async () => {
  using project = new Project({
    "bun.lock": "",
    "package.json": '\uFEFF{\r\n"scripts": {\r\n"test": "vitest run"\r\n}}',
  });
  const { checks } = (await project.proofloop("discover", "--json")).json;
  expect(checks).toMatchObject([{ command: "bun run test", kind: "test", source: { file: "package.json", line: 3 } }]);
});

test("discover reports a file that it cannot read", async () => {
  using project = new Project({ "package.json": "{" });
  expect((await project.proofloop("discover", "--json")).json).toMatchObject({
    checks: [],
    unreadable: [{ file: "package.json" }],
  });
});
