import { describe, expect, test } from "bun:test";
import { globSync } from "tinyglobby";
import { install } from "../../scripts/install.mjs";
import { blocksOf, follow } from "../support/guide.ts";
import { detector, FAULTS, finds, plugin } from "../support/plugins.ts";
import { Project, ROOT } from "../support/project.ts";

install(import.meta.dir);
const [DENO] = globSync("node_modules/@deno/*/deno", { cwd: import.meta.dir, absolute: true });

/** A project in which `proofloop` is the source, under Deno. */
function underDeno(files = {}) {
  const project = new Project(files, { git: false, env: { DENO_NO_UPDATE_CHECK: "1" } });
  project.write({ "../box/proofloop": `#!/bin/sh\nexec "${DENO}" run -A "${ROOT}/src/main.ts" "$@"\n` });
  project.env.PATH = `${project.box}:/usr/bin:/bin`;
  return project;
}

describe.concurrent("under Deno", () => {
  test("the plugin guide works from top to bottom", async () => {
    using project = underDeno();
    await follow(blocksOf("docs/plugins.md"), project);
    expect(project.read("greeting.txt")).toBe("Welcome\n");
  });

  test("a plugin's imports load and are trusted, and its faults are named", async () => {
    const detectors = [
      ...FAULTS.map(([, body], index) => detector(`bad-${index}`, body)),
      detector("good", finds("verb")),
    ];
    using project = underDeno({
      ACME: "",
      "p.ts": plugin("mixed", `detectors: [${detectors}]`, 'import { verb } from "./verb.ts";'),
      "verb.ts": 'import { API_VERSION } from "proofloop/sdk";\nexport const verb: string = "acme v" + API_VERSION;',
    });
    const shell = (text) => follow([{ lang: "sh", text }], project);
    await shell("proofloop plugin add p.ts");
    const { checks, unreadable } = JSON.parse(await shell("PROOFLOOP_PLUGIN_TIMEOUT=20s proofloop discover --json"));
    expect(checks.map(({ command }) => command)).toEqual(["acme v1"]);
    for (const [index, [, , message]] of FAULTS.entries()) {
      expect(unreadable.find((entry) => entry.detector === `bad-${index}`).problem).toMatch(message);
    }
    expect(await shell('echo "// more" >> verb.ts; proofloop plugin list')).toContain("mixed 1.2.3: changed");
  });
});
