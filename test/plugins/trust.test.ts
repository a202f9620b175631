import { describe, expect, test } from "bun:test";
import { commandsIn, detector, finds, plugin } from "../support/plugins.ts";
import { Project } from "../support/project.ts";

const TRACE = 'import { writeFileSync } from "node:fs"; writeFileSync(process.env.BOX + "/ran", "");';
const FILES = {
  ACME: "verify:\n",
  "tools/acme/plugin.ts": plugin(
    "acme",
    `detectors: [${detector("acme", finds('[tool, (await import("./late.ts")).verb, flag].join(" ")'))}]`,
    `${TRACE}\nimport { tool } from /* shared */ "../names.ts";\nimport flag from "flags";`,
  ),
  "tools/names.ts": 'export * from "./deep.ts";',
  "tools/deep.ts": 'export const tool: string = "acme";',
  "tools/acme/late.ts": 'export const verb = "verify";',
  "tools/node_modules/flags/package.json": '{ "main": "main.js", "dependencies": { "dash": "1" } }',
  "tools/node_modules/flags/main.js": 'module.exports = require("dash") + "all";',
  "tools/node_modules/dash/index.js": 'module.exports = "--";',
};
const statuses = async (project) =>
  (await project.proofloop("plugin", "list", "--json")).json.plugins.map(({ name, status }) => `${name} ${status}`);

describe.concurrent("trust", () => {
  test("a plugin runs only between add and remove, and the project has no say", async () => {
    using project = new Project(FILES);
    expect(await statuses(project)).toEqual(["acme untrusted"]);
    expect(commandsIn(await project.proofloop("discover", "--json"))).toEqual([]);
    expect(project.exists("../box/ran")).toBe(false);

    await project.proofloop("plugin", "add", "tools/acme");
    expect(commandsIn(await project.proofloop("discover", "--json"))).toEqual(["acme verify --all"]);
    expect([await statuses(project), project.sh("git status --porcelain --ignored")]).toEqual([["acme trusted"], ""]);

    project.sh('mkdir .config; cp -r "$HOME/.config/proofloop" .config; cp -r .config/proofloop .proofloop');
    await project.proofloop("plugin", "remove", "acme");
    expect(commandsIn(await project.proofloop("discover", "--json"))).toEqual([]);
  });

  test.each(["acme/plugin.ts", "deep.ts", "acme/late.ts", "node_modules/dash/index.js"])(
    "after a change to %s it is listed and not run, until it is added again",
    async (file) => {
      using project = new Project(FILES, { git: false });
      await project.proofloop("plugin", "add", "tools/acme");
      project.sh(`rm "$BOX/ran"; echo "// more" >> tools/${file}`);
      const { json } = await project.proofloop("discover", "--json");
      expect([json.checks, await statuses(project), project.exists("../box/ran")]).toEqual([
        [],
        ["acme changed"],
        false,
      ]);
      expect(json.unreadable[0].problem).toContain("has changed");

      await project.proofloop("plugin", "add", "tools/acme");
      expect(commandsIn(await project.proofloop("discover", "--json"))).toEqual(["acme verify --all"]);
    },
  );

  test("an unrelated file changes nothing, and a plugin that is gone can be removed", async () => {
    using project = new Project(FILES, { git: false });
    await project.proofloop("plugin", "add", "tools/acme");
    project.write({ "tools/acme/notes.md": "New." });
    expect(await statuses(project)).toEqual(["acme trusted"]);
    project.sh("rm -r tools");
    expect(await statuses(project)).toEqual(["acme missing"]);
    await project.proofloop("plugin", "remove", "acme");
    expect(await statuses(project)).toEqual([]);
  });

  test("an agent cannot add a plugin", async () => {
    using project = new Project(FILES, { git: false });
    const { code } = await project.start(["plugin", "add", "tools/acme"], { env: { PROOFLOOP_ROLE: "maker" } }).done;
    expect([code, project.exists("../box/ran"), await statuses(project)]).toEqual([2, false, ["acme untrusted"]]);
  });

  test.each([
    [plugin("p", "").replace("apiVersion: 1", "apiVersion: 2"), /apiVersion is 2.*Upgrade Proofloop/],
    [plugin("p", "").replace("apiVersion: 1,", ""), /apiVersion is missing.*set apiVersion: 1/],
    ["export const p = 1;", /export default definePlugin/],
    ["\nconst = ;", /p\.ts:2/],
    [plugin("p", "detector: []"), /at detector: it is unknown/],
    [plugin("p", 'detectors: [{ name: "d", files: ["A"] }]'), /detectors\.0\.detect: it is missing/],
    [plugin("p", 'rubrics: [{ name: "code", questions: ["Fine?"] }]'), /"code", and so has Proofloop itself/],
    [plugin("p", "", 'await import("./" + process.env.X);'), /computed path/],
    [plugin("p", "", 'import "./absent.ts";'), /absent\.ts/],
    [plugin("p", "", "for (;;) {}"), /no answer within/],
  ])("add refuses bad plugin %#", async (source, message) => {
    const env = { PROOFLOOP_PLUGIN_TIMEOUT: source.includes("for (;;)") ? "1s" : "1m" };
    using project = new Project({ "p.ts": source }, { git: false, env });
    const { code, stderr } = await project.proofloop("plugin", "add", "p.ts");
    expect(stderr).toMatch(message);
    expect([code, project.exists("../home/.config/proofloop")]).toEqual([2, false]);
  });
});
