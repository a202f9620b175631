import { expect, test } from "bun:test";
import { Project } from "../support/project.ts";

test("ledger init says whether it created the ledger, found it or restored it", async () => {
  using project = new Project();
  const file = ".proofloop/loop/ledger.jsonl";
  const init = async () => (await project.proofloop("ledger", "init")).stdout;
  expect(await init()).toBe(`Created ${file}.\n`);
  await project.proofloop("ledger", "record", "A note");
  expect(await init()).toBe(`${file} is already there.\n`);
  for (const damage of [`echo x >> ${file}`, `rm ${file}`]) {
    project.sh(damage);
    expect(await init()).toBe(`Restored ${file} from its mirror.\n`);
    expect(project.read(file)).toContain("A note");
  }
});
