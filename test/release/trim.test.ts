import { expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { commandsIn, detector, finds, plugin } from "../support/plugins.ts";
import { Project, ROOT } from "../support/project.ts";
import { probe } from "./probes.ts";

test("a plugin in the trimmed binary has the APIs of the whole runtime, and the packages beside it", async () => {
  const body = `await Bun.write(process.env.BOX + "/results", await probe()); ${finds('"acme verify"')}`;
  using project = new Project(
    {
      ACME: "",
      "../acme/index.ts": plugin("acme", `detectors: [${detector("acme", body)}]`, 'import { probe } from "probes";'),
      "../acme/node_modules/probes/index.ts": fs.readFileSync(path.join(import.meta.dir, "probes.ts"), "utf8"),
    },
    { env: { PROOFLOOP_PLUGIN_TIMEOUT: "2m" } },
  );
  for (const name of ["yaml", "zod"]) {
    const beside = path.join(project.root, "acme/node_modules", name);
    fs.cpSync(path.join(ROOT, "node_modules", name), beside, { recursive: true });
  }
  expect(await project.proofloop("plugin", "add", "../acme/index.ts")).toMatchObject({ code: 0 });

  const found = await project.proofloop("discover", "--json");
  expect(commandsIn(found), found.stdout + found.stderr).toEqual(["acme verify"]);
  expect(JSON.parse(project.read("../box/results"))).toEqual(JSON.parse(await probe()));
});
