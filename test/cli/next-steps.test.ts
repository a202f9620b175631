import { expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { familyOf, parseCommandLine } from "../../src/cli/parse.ts";
import { argvOf } from "../../src/system/command.ts";
import { ROOT } from "../support/project.ts";

/** Every `proofloop …` in backticks in the source, comments aside. A command that is put together at run time is covered by its own --help. */
const printed = globSync(["src/**/*.ts", "plugins/**/*.ts"], { cwd: ROOT }).flatMap((file) =>
  [
    ...fs
      .readFileSync(path.join(ROOT, file), "utf8")
      .replace(/^\s*(?:\/\/|\/?\*).*/gm, "")
      .matchAll(/`(proofloop (?!\$)[^`\n]*?)\\?`/g),
  ].map(([, line]) => ({
    file,
    line,
  })),
);

test("every command that is printed as a next step parses", async () => {
  const failures = [];
  for (const { file, line } of printed) {
    const [, ...args] = await argvOf(line.replace(/\$\{[^}]*\}+|<[\w|]+>/g, "value").replaceAll('\\"', '"'));
    if (args.join(" ") === "help all") continue;
    if (args.at(-1) === "--help" && (args.length === 1 || familyOf(args[0]).length > 0)) continue;
    await parseCommandLine(args).catch((error) => failures.push(`${file}: ${line}: ${error.message}`));
  }
  expect(printed.length).toBeGreaterThan(40);
  expect(failures).toEqual([]);
});
