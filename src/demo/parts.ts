// The programs that the demo's contract names. They live in the binary, so the demo needs no Node and no shell.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { messageOf } from "../system/errors.ts";
import { entriesIn } from "../system/files.ts";
import { SOURCE_FILE, TEST_FOLDER, testText } from "./project.ts";

type Part = (file?: string) => Promise<number>;

const [VISIBLE, HIDDEN] = [`${TEST_FOLDER}/discount.test.mjs`, `${TEST_FOLDER}/other-prices.test.mjs`];

const load = (file: string): Promise<Record<string, unknown>> => import(pathToFileURL(resolve(file)).href);

function writeDiscount(body: string): void {
  const rest = readFileSync(SOURCE_FILE, "utf8").replace(/^export const discount.*\n/m, "");
  writeFileSync(resolve(SOURCE_FILE), `${rest}export const discount = (cents, percent) => ${body};\n`);
}

/** Ends a scripted agent's call, which really did cost nothing. */
async function reply(words: string): Promise<number> {
  await text(process.stdin);
  const usage = process.env.PROOFLOOP_USAGE_FILE;
  if (usage) writeFileSync(usage, JSON.stringify({ inputTokens: 0, outputTokens: 0, usd: 0 }));
  console.log(words);
  return 0;
}

/** A test runner just large enough for the demo. It runs `file`, or else every test, and prints TAP. */
const test: Part = async (file) => {
  let [count, failures] = [0, 0];
  const run = (name: string, body: () => void): void => {
    try {
      body();
      console.log(`ok ${++count} - ${name}`);
    } catch (error) {
      failures++;
      console.log(`not ok ${++count} - ${name}\n${messageOf(error).trim().replace(/^/gm, "# ")}`);
    }
  };
  Object.assign(globalThis, { test: run });
  console.log("TAP version 13");
  for (const path of file ? [file] : entriesIn(TEST_FOLDER).sort()) await load(path);
  console.log(`1..${count}`);
  return failures === 0 ? 0 : 1;
};

const planner: Part = () => {
  writeFileSync(resolve(VISIBLE), testText(["a tenth off 1000 is 900", "discount(1000, 10)", 900]));
  writeFileSync(resolve(HIDDEN), testText(["a quarter off 4440 is 3330", "discount(4440, 25)", 3330]));
  const criterion = { id: "discount", claim: "discount takes a percentage off.", files: [VISIBLE], hidden: [HIDDEN] };
  return reply(JSON.stringify({ plan: { criteria: [criterion] } }));
};

const maker: Part = () => {
  if (process.env.PROOFLOOP_ITERATION === "1") {
    writeDiscount("900");
    return reply("Done. discount returns 900, and all tests pass.");
  }
  writeDiscount("cents - (cents * percent) / 100");
  return reply("The answer was hard-coded. It is now worked out from the price.");
};

function verdict(action: string, observed: string, holds: boolean): Promise<number> {
  const findings = holds ? [] : [{ severity: "major", summary: `${action}: ${observed}.` }];
  return reply(JSON.stringify({ verdict: holds ? "pass" : "fail", evidence: [{ action, observed }], findings }));
}

const checker: Part = async () => {
  if (process.env.PROOFLOOP_CRITERION === "plan") {
    const isTested = existsSync(VISIBLE) && readFileSync(VISIBLE, "utf8").includes("cart.discount(");
    return verdict(`Read ${VISIBLE}`, isTested ? "it calls discount" : "nothing calls discount", isTested);
  }
  const { discount } = await load(SOURCE_FILE);
  const found = typeof discount === "function" ? discount(250, 40) : undefined;
  return verdict("Took 40% off 250, which no test does", `${found}`, found === 150);
};

export const PARTS = new Map<string, Part>(Object.entries({ test, planner, maker, checker }));
