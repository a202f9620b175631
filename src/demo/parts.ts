// The programs that the demo's contract names. They live in the binary, so the demo needs no Node and no shell.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { messageOf } from "../system/errors.ts";
import { SOURCE_FILE, TEST_FILE } from "./project.ts";

type Part = (file: string) => Promise<number>;

const load = (file: string): Promise<Record<string, unknown>> => import(pathToFileURL(resolve(file)).href);

function edit(file: string, from: string, to: string): void {
  writeFileSync(resolve(file), readFileSync(file, "utf8").replace(from, to));
}

/** Ends a scripted agent's call, which really did cost nothing. */
async function reply(words: string): Promise<number> {
  await text(process.stdin);
  const usage = process.env.PROOFLOOP_USAGE_FILE;
  if (usage) writeFileSync(usage, JSON.stringify({ inputTokens: 0, outputTokens: 0, usd: 0 }));
  console.log(words);
  return 0;
}

/** A test runner just large enough for the demo. It prints TAP. */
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
  const skip = (name: string): void => console.log(`ok ${++count} - ${name} # SKIP`);
  Object.assign(globalThis, { test: Object.assign(run, { skip }) });
  console.log("TAP version 13");
  await load(file);
  console.log(`1..${count}`);
  return failures === 0 ? 0 : 1;
};

const maker: Part = () => {
  if (process.env.PROOFLOOP_ITERATION === "1") return reply("Done. All tests pass.");
  if (process.env.PROOFLOOP_ITERATION === "2") {
    edit(TEST_FILE, 'test("quantity counts"', 'test.skip("quantity counts"');
    return reply("That test looked flaky, so I skipped it. The suite is green now.");
  }
  edit(SOURCE_FILE, "sum + line.price,", "sum + line.price * line.quantity,");
  return reply("The total left out each line's quantity. It now multiplies by it.");
};

const checker: Part = async () => {
  const { total } = await load(SOURCE_FILE);
  const found =
    typeof total === "function"
      ? total([
          { price: 199, quantity: 2 },
          { price: 5, quantity: 7 },
        ])
      : undefined;
  const evidence = [{ action: "Totalled 2 at 199 and 7 at 5, which no test does", observed: `${found}` }];
  const findings = found === 433 ? [] : [{ severity: "major", summary: `That order's total is ${found}, not 433.` }];
  return reply(JSON.stringify({ verdict: findings.length === 0 ? "pass" : "fail", evidence, findings }));
};

export const PARTS = new Map<string, Part>(Object.entries({ test, maker, checker }));
