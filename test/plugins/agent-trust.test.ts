// Which trust the adapters pass on to a copy. test/agents/trust.real.ts shows what the real CLIs make of it.
import { expect, test } from "bun:test";
import path from "node:path";
import { parse } from "smol-toml";
import { grantsOfCheckout } from "../../plugins/agents/claude-code-trust.ts";
import { trustFlags } from "../../plugins/agents/codex-trust.ts";
import { trustVariables } from "../../plugins/agents/gemini-trust.ts";
import { Project } from "../support/project.ts";

/** A call in a copy of the project's folder `app`. */
function requestIn(project) {
  project.sh("git clone -q . ../a.copy");
  const [checkout, directory] = [path.join(project.dir, "app"), path.join(project.root, "a.copy/app")];
  return { checkout, directory, env: project.env };
}

const APP = { "app/.claude/settings.json": '{"permissions": {"allow": ["mcp__notes"]}}' };

test.each([
  [{ project: "TRUST_FOLDER" }, true],
  [{ sibling: "TRUST_PARENT" }, true],
  [{ sibling: "TRUST_FOLDER", proj: "TRUST_FOLDER" }, false],
  [{ project: "TRUST_FOLDER", "project/app": "DO_NOT_TRUST" }, false],
  [{ ".": "DO_NOT_TRUST", project: "TRUST_FOLDER" }, true],
])("Gemini CLI with the rules %j trusts the copy: %p", (rules, trusted) => {
  using project = new Project(APP);
  const entries = Object.entries(rules).map(([folder, level]) => [path.join(project.root, folder), level]);
  project.write({ "../home/.gemini/trustedFolders.json": JSON.stringify(Object.fromEntries(entries)) });
  const request = requestIn(project);
  expect(trustVariables(request)).toEqual(trusted ? { GEMINI_CLI_TRUST_WORKSPACE: "true" } : {});
  expect(trustVariables({ ...request, env: { ...request.env, GEMINI_CLI_TRUST_WORKSPACE: "false" } })).toEqual({});
});

test("Codex gets the level of the repository, and that of the project's folder in it", () => {
  using project = new Project(APP);
  const request = requestIn(project);
  const entry = (folder, level) => `projects.${JSON.stringify(folder)}.trust_level = "${level}"\n`;
  project.write({ "../home/.codex/config.toml": entry(project.dir, "trusted") + entry(request.checkout, "untrusted") });
  expect(parse(trustFlags(request)[1]).projects).toEqual({
    [path.dirname(request.directory)]: { trust_level: "trusted" },
    [request.directory]: { trust_level: "untrusted" },
  });
});

test("Claude Code gets the grants of the checkout, not those that a maker wrote in the copy", () => {
  using project = new Project(APP);
  const request = requestIn(project);
  project.write({
    "../home/.claude.json": JSON.stringify({ projects: { [project.dir]: { hasTrustDialogAccepted: true } } }),
    ".claude/settings.local.json": '{"permissions": {"additionalDirectories": ["../sibling"]}}',
    "../a.copy/app/.claude/settings.json": '{"permissions": {"allow": ["WebFetch"]}}',
  });
  expect(grantsOfCheckout(request)).toEqual({
    permissions: { allow: ["mcp__notes"], additionalDirectories: ["../sibling"] },
  });
});

test("broken settings give no trust", () => {
  using project = new Project(APP);
  for (const file of [".claude.json", ".codex/config.toml", ".gemini/trustedFolders.json"])
    project.write({ [`../home/${file}`]: "{{" });
  const request = requestIn(project);
  expect([grantsOfCheckout(request), trustFlags(request), trustVariables(request)]).toEqual([undefined, [], {}]);
});
