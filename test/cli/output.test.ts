import { expect, test } from "bun:test";
import { finds, plugin } from "../support/plugins.ts";
import { Project } from "../support/project.ts";

test("a long report reaches a slow reader whole, and a reader that leaves holds nothing up", () => {
  const detectors = `detectors: [{ name: "long", files: ["ACME"], detect() { ${finds('"acme " + "x".repeat(300000)')} } }]`;
  using project = new Project({ ACME: "", "p.ts": plugin("long", detectors) }, { git: false });
  project.sh('"$PROOFLOOP" plugin add p.ts; "$PROOFLOOP" discover --json | head -c 1');
  const { checks } = JSON.parse(project.sh('"$PROOFLOOP" discover --json | (sleep 1; cat)'));
  expect(checks[0].command).toHaveLength(300_005);
});
