import { expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import * as sdk from "proofloop/sdk";
import { parse } from "yaml";
import { flagName } from "../../src/cli/command.ts";
import { parseCommandLine } from "../../src/cli/parse.ts";
import { contractJsonSchema } from "../../src/contract/json-schema.ts";
import { EXIT_CODES } from "../../src/loop/stop.ts";
import { PROVE_EXIT } from "../../src/prove/prove.ts";
import { Project, ROOT } from "../support/project.ts";

const RELEASED = parse(fs.readFileSync(path.join(ROOT, "test/fixtures/released/surface.yaml"), "utf8"));
const words = (text) => text.split(" ").filter(Boolean);

test.each(Object.keys(RELEASED.commands))("%s takes the arguments and flags that it took", async (name) => {
  const [parameters, flags] = [words(RELEASED.commands[name].arguments), words(RELEASED.commands[name].flags)];
  const fewest = parameters.filter((parameter) => parameter.startsWith("<")).map(() => "x");
  const most = parameters.flatMap((parameter) => (parameter.includes("...") ? ["x", "x"] : ["x"]));
  for (const args of [fewest, most]) {
    const { input } = await parseCommandLine([...words(name), ...flags.flatMap((flag) => flag.split("=")), ...args]);
    const read = Object.entries(input.flags).map(([key, value]) => flagName(key) + (value === true ? "" : `=${value}`));
    expect([input.args, read]).toEqual([args, expect.arrayContaining(flags)]);
  }
});

test("exit codes keep their numbers", () => {
  expect({ run: EXIT_CODES, prove: PROVE_EXIT }).toMatchObject(RELEASED.exitCodes);
});

test("the contract keeps its keys", () => {
  const keys = (schema, at = "") => [
    ...Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => [at + key, ...keys(inner, `${at}${key}.`)]),
    ...[schema.items ?? [], schema.anyOf ?? []].flat().flatMap((inner) => keys(inner, at)),
  ];
  const today = keys(contractJsonSchema());
  expect(words(RELEASED.contractKeys).filter((key) => !today.includes(key))).toEqual([]);
});

test("the SDK keeps its values", () => {
  expect([Object.keys(sdk), sdk.API_VERSION]).toEqual([expect.arrayContaining(words(RELEASED.sdkValues)), 1]);
});

test("the declarations of `plugin new` keep each type and member, and what was optional stays so", async () => {
  using project = new Project({}, { git: false });
  await project.proofloop("plugin", "new", "acme");
  const uses = Object.entries(RELEASED.sdkTypes).flatMap(([type, members]) => [
    `export type { ${type} } from "proofloop/sdk";`,
    ...words(members).map((member) => {
      const name = member.replace("?", "");
      const picked = `Pick<import("proofloop/sdk").${type}, "${name}">`;
      return member === name ? `export type ${type}_${name} = ${picked};` : `({}) satisfies ${picked};`;
    }),
  ]);
  project.write({ "acme/uses.ts": uses.join("\n") });
  expect(project.sh(`"${process.execPath}" "${ROOT}/node_modules/typescript/bin/tsc" -p acme`)).toBe("");
});
