import { createReadStream } from "node:fs";
import type { Runner, Summary, TestCase } from "proofloop/sdk";
import { SaxesParser } from "saxes";
import { isNotATest } from "./not-a-test.ts";

export interface JunitReport {
  summary: Summary;
  /** What the failures say, which some runners do not print. */
  messages: string[];
}

const DEPTH_LIMIT = 200;
const MESSAGE_LIMIT = 2000;

interface Entry extends TestCase {
  message: string;
  /** Stands for a file or a hook. */
  noTest: boolean;
}

function entryOf({ name = "", classname, status = "" }: Record<string, string>): Entry {
  const noTest = isNotATest(name.slice(0, 300));
  const outcome = /^(?:notrun|disabled|skipped)$/.test(status) ? "skipped" : "passed";
  return {
    name: (classname && classname !== name ? `${classname}.${name}` : name).slice(0, 300),
    outcome,
    message: "",
    noTest,
  };
}

/** A retried test may be listed once for each attempt, and then its last attempt counts. */
function withoutRetries(entries: Entry[]): Entry[] {
  const lastPass = new Map(
    entries.flatMap(({ name, outcome }, index) => (outcome === "passed" ? [[name, index]] : [])),
  );
  return entries.filter(({ name, outcome }, index) => outcome !== "failed" || index > (lastPass.get(name) ?? -1));
}

function reportOf(runner: Runner | undefined, all: Entry[]): JunitReport {
  const entries = runner?.reports?.listsRetries ? withoutRetries(all) : all;
  const summary: Summary = { runner: runner?.name ?? "junit", passed: 0, failed: 0, skipped: 0, broken: 0, cases: [] };
  for (const { name, outcome, noTest } of entries) {
    if (noTest) summary.broken += Number(outcome === "failed");
    else summary[outcome]++;
    if (!noTest) summary.cases.push({ name, outcome });
  }
  const failed = entries.filter(({ outcome }) => outcome === "failed");
  return { summary, messages: failed.map(({ name, message }) => `FAIL: ${name}\n${message}`) };
}

/** Reads a JUnit XML file. Any other file, or one that was cut short, gives nothing. */
export async function readJunit(file: string, runner?: Runner): Promise<JunitReport | undefined> {
  const parser = new SaxesParser();
  const entries: Entry[] = [];
  let entry: Entry | undefined;
  let [depth, foreign, whole, inFailure] = [0, false, false, false];
  const onText = (text: string): void => {
    if (entry && inFailure) entry.message = (entry.message + text.slice(0, MESSAGE_LIMIT)).slice(0, MESSAGE_LIMIT);
  };
  // Runners write control characters and colour codes that XML forbids.
  parser.on("error", () => {});
  parser.on("text", onText);
  parser.on("cdata", onText);
  parser.on("opentag", ({ name, attributes }) => {
    foreign ||= ++depth > DEPTH_LIMIT || (depth === 1 && !/^testsuites?$/.test(name));
    if (name === "testcase") {
      entry = entryOf(attributes);
      entries.push(entry);
    }
    if (!entry) return;
    // A test that is marked to do may fail as well. Surefire's flakyFailure is an attempt before a pass.
    if (name === "skipped") entry.outcome = "skipped";
    if ((name !== "failure" && name !== "error") || entry.outcome === "skipped") return;
    inFailure = true;
    entry.outcome = "failed";
    entry.noTest ||= /^[\w ]{1,80}$/.test(attributes.message ?? "") && isNotATest(attributes.message ?? "");
    onText(attributes.message ? `${attributes.message}\n` : "");
  });
  parser.on("closetag", ({ name }) => {
    [inFailure, whole] = [false, --depth === 0];
    if (name === "testcase") entry = undefined;
  });
  for await (const chunk of createReadStream(file, "utf8")) {
    parser.write(chunk);
    if (foreign) return undefined;
  }
  return whole ? reportOf(runner, entries) : undefined;
}
