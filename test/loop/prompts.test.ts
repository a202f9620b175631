import { describe, expect, test } from "bun:test";
import { FailureReader } from "../../src/prove/failure.ts";
import { BREAK_LABEL, criterion, FIX, Loop, PASS, verdict, WANDER } from "../support/loop.ts";
import { changed, ISOLATIONS } from "./support.ts";

const READ_LOG = `cat "$(sed -n 's/^The whole output .* is in //p' "$BOX/maker.prompt.$N")" > "$BOX/log.$N"`;

describe.concurrent("prompts", () => {
  test("the first ones stay under 5,000 characters, and ask for this item alone", async () => {
    using loop = new Loop({ contract: { criteria: [criterion("total"), criterion("label")], gates: ["true"] } });
    await loop.run();
    const [maker, checker] = [loop.prompt("maker", 1), loop.prompt("checker", 1)];
    expect(Math.max(maker.length, checker.length)).toBeLessThan(5000);
    expect(maker).toContain("Do only this one.");
    expect(maker).not.toContain("Earlier work");
    expect(checker).toContain("nothing to do with the goal");
  });

  test.each(ISOLATIONS)(
    "a maker %s can read the whole log, and hears of its earlier work",
    async (_where, isolation) => {
      const check = "sh -c 'seq 5000; ./test/total.sh'";
      const maker = `${READ_LOG}; if [ $N = 1 ]; then ${WANDER}; else ${FIX}; fi`;
      using loop = new Loop({ maker, contract: { ...isolation, criteria: [criterion("total", { check })] } });
      expect([(await loop.run()).json.reason, changed(loop)]).toEqual(["goal-met", "src/total.sh"]);
      expect(loop.read("../box/log.2")).toMatch(/\n2500\n[\s\S]*got wrong-1/);
      expect(loop.prompt("maker", 2)).toContain("It is still in the files");
      for (const absent of ["\n2500\n", loop.dir, "is in ../"]) expect(loop.prompt("maker", 2)).not.toContain(absent);
    },
  );

  test("after drift the log is that of the broken gate", async () => {
    const maker = `${READ_LOG}; ${FIX}; [ $N != 1 ] || ${BREAK_LABEL}`;
    using loop = new Loop({ maker, contract: { gates: ["./test/label.sh"] } });
    await loop.run();
    expect(loop.read("../box/log.2")).toContain("FAIL the label");
  });

  test("the checker gets its own earlier findings", async () => {
    const fail = verdict("fail", [{ severity: "major", summary: "Rounding is wrong." }]);
    using loop = new Loop({
      maker: `${FIX}; echo $N > more`,
      checker: `if [ $N = 1 ]; then ${fail}; else ${PASS}; fi`,
    });
    await loop.run();
    expect(loop.prompt("checker", 2)).toMatch(/earlier version[^#]*major: Rounding is wrong/);
  });
});

describe("an excerpt of long lint output keeps each problem beneath its file's name", () => {
  const many = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1));
  const stylish = (file, severity, count) =>
    many(count, (at) => `  ${at}:1  ${severity}  Unused ${file}  no-unused-vars`);
  test.each([
    [
      "ESLint, with errors among warnings",
      (file) => [file, ...stylish(file, "warning", 40), ...stylish(file, "error", 1), ""],
    ],
    ["ESLint, with errors alone", (file) => [file, ...stylish(file, "error", 150), ""]],
    ["ESLint, with warnings alone", (file) => [file, ...stylish(file, "warning", 300), ""]],
    [
      "PHP_CodeSniffer",
      (file) => [
        `FILE: ${file}`,
        "-----",
        "FOUND 90 ERRORS",
        "-----",
        ...many(90, (at) => ` ${at} | ERROR | Unused ${file}`),
        "",
      ],
    ],
    [
      "ShellCheck",
      (file) =>
        many(30, (at) => [`In ${file} line ${at}:`, "echo $1", `  ^-- SC2086 (error): Unused ${file}`, ""]).flat(),
    ],
  ])("%s", (_name, reportOn) => {
    const reader = new FailureReader("/project");
    for (const line of many(12, (at) => reportOn(`src/part${at}.x`)).flat()) reader.line(line);
    const pairs: (string | undefined)[][] = [];
    let heading: string | undefined;
    for (const line of reader.excerpt().split("\n")) {
      const file = /src\/part\d+\.x/.exec(line)?.[0];
      if (line.includes("Unused")) pairs.push([file, heading]);
      else heading = line.startsWith("[") ? undefined : (file ?? heading);
    }
    expect([pairs.length > 20, pairs.filter(([file, above]) => file !== above)]).toEqual([true, []]);
    expect(reader.excerpt().length).toBeLessThan(12_000);
  });
});
