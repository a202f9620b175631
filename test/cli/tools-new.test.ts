import { expect, test } from "bun:test";
import { parseSettings } from "../../src/mcp/settings.ts";
import { Project } from "../support/project.ts";

const SCHEMA = "https://opencode.ai/config.json";

test.each([
  [undefined, SCHEMA],
  ['{\r\n\t"theme": "dark"\r\n}\r\n', SCHEMA],
  ['{ "$schema": "./ours.json" }', "./ours.json"],
])("`tools new` leaves opencode's settings %j with the $schema %s", async (before, schema) => {
  using project = new Project(before ? { "opencode.json": before } : {});
  await project.proofloop("tools", "new", "notes", "--agent", "opencode,claude-code");
  const written = project.read("opencode.json");
  expect(parseSettings("opencode.json", written)).toMatchObject({ $schema: schema, mcp: { notes: { type: "local" } } });
  expect(project.read(".mcp.json")).not.toContain("$schema");
  await project.proofloop("tools", "new", "notes", "--agent", "opencode");
  expect(project.read("opencode.json")).toBe(written);
});
