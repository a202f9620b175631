// Holds the manual against the product: what exists is listed, and what is linked exists.
import { expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { fromMarkdown } from "mdast-util-from-markdown";
import schema from "../../docs/contract.schema.json";
import { flagName } from "../../src/cli/command.ts";
import { COMMANDS } from "../../src/cli/table.ts";
import { parseContract } from "../../src/contract/parse.ts";
import { blocksOf } from "../support/guide.ts";
import { ROOT } from "../support/project.ts";

const read = (file) => fs.readFileSync(path.resolve(ROOT, file), "utf8");
const filesIn = (folder) => fs.readdirSync(path.join(ROOT, folder)).map((name) => `${folder}/${name}`);
const PAGES = filesIn("docs").filter((file) => file.endsWith(".md"));

const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];
const parsed = new Map();
const nodesOf = (page, type) =>
  parsed.getOrInsertComputed(page, () => descendants(fromMarkdown(read(page)))).filter((node) => node.type === type);
const textOf = (node) => node.value ?? node.children.map(textOf).join("");

/** As GitHub derives them from the headings. */
const anchorsOf = (page) =>
  nodesOf(page, "heading").map((heading) =>
    textOf(heading)
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

/** The first cells of the tables that have `title` over their first column. */
const rowsOf = (page, title) =>
  read(page)
    .split("\n\n")
    .filter((block) => block.startsWith(`| ${title} `))
    .flatMap((table) => table.trim().split("\n").slice(2))
    .map((row) => row.split("|")[1].trim());

test("every link reaches a file, and every anchor a heading", () => {
  const links = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", ...PAGES].flatMap((page) =>
    [...nodesOf(page, "link"), ...nodesOf(page, "image")].map(({ url }) => ({ page, url })),
  );
  const broken = links.filter(({ page, url }) => {
    if (URL.canParse(url)) return false;
    const [file, anchor] = url.split("#");
    const target = path.resolve(ROOT, file ? path.join(path.dirname(page), file) : page);
    return !fs.existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(links).not.toBeEmpty();
  expect(broken).toEqual([]);
});

test("the README links to every page", () => {
  expect(nodesOf("README.md", "link").map(({ url }) => url)).toContainValues(PAGES);
});

test("the reference has every command with exactly its flags, and marks the operator's", async () => {
  const [actual, listed] = [{}, {}];
  for (const { name, load } of COMMANDS.filter(({ summary }) => summary)) {
    const { flags, operatorOnly = false } = (await load()).command;
    const own = Object.keys(flags).filter((flag) => flag !== "json" && flag !== "contract");
    actual[name] = { flags: new Set(own.map(flagName)), operatorOnly };
  }
  const goalFlags = rowsOf("docs/commands.md", "Goal flags").join(" ");
  for (const row of rowsOf("docs/commands.md", "Command")) {
    const usage = row.replace("GOAL FLAGS", goalFlags);
    const name = usage.match(/[a-z]+(?: [a-z]+)?/)[0];
    listed[name] ??= { flags: new Set(), operatorOnly: usage.endsWith("†") };
    for (const flag of usage.match(/--[a-z-]+/g) ?? []) listed[name].flags.add(flag);
  }
  expect(listed).toEqual(actual);
});

test("every key of the contract is described", () => {
  const keysOf = (part) =>
    Object.entries(part).flatMap(([name, value]) =>
      typeof value === "object" ? [...(name === "properties" ? Object.keys(value) : []), ...keysOf(value)] : [],
    );
  const text = read("docs/contract.md") + read("docs/agents.md");
  expect(keysOf(schema)).toContain("cacheWrite");
  expect(keysOf(schema).filter((key) => !text.includes(`\`${key}\``))).toEqual([]);
});

test("the contract's page opens with a whole contract", () => {
  const [{ file, text }] = blocksOf("docs/contract.md");
  expect(parseContract(text, path.join(ROOT, file), file).criteria).toHaveLength(1);
});

test("the recipes' contracts are valid", () => {
  const contracts = blocksOf("docs/recipes.md").filter(({ file }) => file);
  const makers = contracts.map(({ file, text }) => parseContract(text, path.join(ROOT, file), file).maker.agent);
  expect(makers).toEqual(Array(3).fill("claude-code"));
});

test("the ledger's page lists exactly the types of event", () => {
  const declared = filesIn("src/ledger/events").flatMap((file) => {
    const [payloads] = read(file).match(/^export interface \w+Payloads \{$.*?^\}/ms);
    return [...payloads.matchAll(/^ {2}"?([a-z-]+)"?:/gm)].map(([, type]) => `\`${type}\``);
  });
  const listed = rowsOf("docs/ledger.md", "`type`").flatMap((types) => types.split(", "));
  expect(listed.sort()).toEqual(declared.sort());
});
