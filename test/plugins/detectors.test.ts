import { describe, expect, test } from "bun:test";
import { commandsIn, detector, FAULTS, finds, plugin } from "../support/plugins.ts";
import { isAlive, Project, ROOT } from "../support/project.ts";

describe.concurrent("an outside detector", () => {
  test("that fails in any way is named, leaves no process, and stops no other", async () => {
    const trace = 'appendFileSync(process.env.BOX + "/pids", process.pid + "\\n");';
    const detectors = [
      ...FAULTS.map(([, body], index) => detector(`bad-${index}`, trace + body)),
      detector("good", `console.log("noise"); process.stdout.write("{"); ${finds('"acme verify"')}`),
    ];
    using project = new Project({
      ACME: "",
      "package.json": '{ "scripts": { "test": "node --test" } }',
      "p.ts": plugin("mixed", `detectors: [${detectors}]`, 'import { appendFileSync } from "node:fs";'),
    });
    await project.proofloop("plugin", "add", "p.ts");
    const result = await project.start(["discover", "--json"], { env: { PROOFLOOP_PLUGIN_TIMEOUT: "8s" } }).done;
    expect([result.code, commandsIn(result).sort()]).toEqual([0, ["acme verify", "npm test"]]);
    for (const [index, [, , message]] of FAULTS.entries()) {
      expect(result.json.unreadable.find((entry) => entry.detector === `bad-${index}`).problem).toMatch(message);
    }
    expect(project.read("../box/pids").trim().split("\n").filter(isAlive)).toEqual([]);
  });

  test("has the same view of the project as a built-in, and may be a class", async () => {
    const source = `class Reader {
      name = "reader"; files = ["*.acme"]; #verb = "verify";
      async detect(project) {
        const names = await project.read("a.acme", (text) => new Set(text.split("\\n")));
        const seen = [names.has("two"), await project.read("b.acme", JSON.parse), await project.exists("c"), await project.glob("b.*")];
        ${finds('["acme", this.#verb, ...project.matches, ...seen].map(String).join(" ")')}
      }
    }`;
    const lost = detector("lost", 'await project.text("absent");');
    using project = new Project({
      ACME: "",
      "a.acme": "\ufeffone\r\ntwo\r\n",
      "b.acme": "{",
      "p.ts": `\ufeff${plugin("view", `detectors: [new Reader(), ${lost}]`, source).replaceAll("\n", "\r\n")}`,
    });
    await project.proofloop("plugin", "add", "p.ts");
    const result = await project.proofloop("discover", "--json");
    expect(commandsIn(result)).toEqual(["acme verify a.acme b.acme true undefined false b.acme"]);
    expect(result.json.unreadable.map(({ file, detector }) => [file, detector]).sort()).toEqual([
      ["absent", undefined],
      ["b.acme", undefined],
    ]);
  });

  test("starts from a scaffold that type-checks offline, and whose test notices a change", async () => {
    using project = new Project({}, { git: false });
    const tsc = `"${process.execPath}" "${ROOT}/node_modules/typescript/bin/tsc" -p acme`;
    await project.proofloop("plugin", "new", "acme");
    project.sh(tsc);
    expect((await project.proofloop("plugin", "new", "acme")).code).toBe(2);

    const source = project.read("acme/plugin.ts");
    project.write({ "acme/plugin.ts": source.replace('"acme test"', '"acme check"') });
    const failed = await project.proofloop("plugin", "test", "acme");
    expect(failed.stdout).toMatch(/FAIL basic\n.*Missing.*acme test.*\n.*Unexpected.*acme check/);
    await project.proofloop("plugin", "test", "acme", "--update");
    expect([failed.code, (await project.proofloop("plugin", "test", "acme")).code]).toEqual([1, 0]);

    project.write({ "acme/plugin.ts": source.replace('kind: "test"', 'kind: "tests"') });
    expect(() => project.sh(tsc)).toThrow("CheckKind");
    expect((await project.proofloop("plugin", "test", "acme", "--update")).code).toBe(1);
  });
});
