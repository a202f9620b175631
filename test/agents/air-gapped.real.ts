import { expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { blocksOf, follow } from "../support/guide.ts";
import { FIX, SHOP } from "../support/loop.ts";
import { BINARY, Project } from "../support/project.ts";
import { CLIS, PASSING } from "./clis.ts";
import { ALL_INPUT, modelServer } from "./model-server.ts";

const program = (glob) => globSync(glob, { cwd: path.join(import.meta.dir, "node_modules"), absolute: true })[0];

test("the air-gapped recipe reaches goal-met, with no Node and no network", async () => {
  const turns = [CLIS["claude-code"].shell(FIX), { text: "Fixed." }, CLIS.codex.read("src/total.sh"), PASSING];
  using server = modelServer(() => turns.shift());
  using project = new Project(SHOP);
  const programs = {
    ...Object.fromEntries(["git", "sh", "bash", "cat", "mkdir"].map((name) => [name, Bun.which(name)])),
    proofloop: BINARY,
    claude: fs.realpathSync(path.join(import.meta.dir, "node_modules/.bin/claude")),
    codex: program("@openai/codex-*/vendor/*/bin/codex"),
  };
  for (const [name, file] of Object.entries(programs)) fs.symlinkSync(file, path.join(project.box, name));
  // Codex sets up no sandbox from a home that lies in the temporary folder.
  Object.assign(project.env, { PATH: project.box, TMPDIR: fs.mkdtempSync(path.join(project.root, "tmp-")) });

  const blocks = blocksOf("docs/air-gapped.md");
  await follow(
    blocks.map((block) => ({ ...block, text: block.text.replaceAll("http://127.0.0.1:8000", server.url) })),
    project,
  );
  expect(server.requests.map(({ model }) => model)).toEqual(Array(4).fill("local-coder"));
  expect(JSON.stringify(server.requests.at(-1))).toContain("$1 * $2");
  expect((await project.proofloop("status", "--json")).json.spent.inputTokens).toBe(4 * ALL_INPUT);
  project.sh("git clone -q -b proofloop/loop ../work.bundle ../copy; cd ../copy; ./test/total.sh");
  expect(project.read("../goal.md")).toContain("The total test passes.");
});
