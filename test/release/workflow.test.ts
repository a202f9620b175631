import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parse } from "yaml";
import { TARGETS } from "../../scripts/release/targets.ts";
import { installed, ROOT } from "../support/project.ts";

const WORKFLOW = path.join(ROOT, ".github/workflows/ci.yml");

test("the workflow builds every target", () => {
  const { include } = parse(fs.readFileSync(WORKFLOW, "utf8")).jobs.archive.strategy.matrix;
  expect(include.map(({ target }) => target)).toEqual(TARGETS);
});

test.if(installed("actionlint"))("the workflow passes actionlint", () => {
  expect(spawnSync("actionlint", [WORKFLOW], { encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
});
