import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { API_VERSION } from "proofloop/sdk";
import { Refusal } from "../system/errors.ts";
import { writeWhole } from "../system/files.ts";
import { jsonText } from "../system/json.ts";

/** The build defines it, from sdk/. */
declare const SDK_DECLARATIONS: Record<string, string> | undefined;

/** Where the source runs, the SDK's own files say the same as its declarations. */
function sdkTypes(): Record<string, string> {
  if (typeof SDK_DECLARATIONS !== "undefined") return SDK_DECLARATIONS;
  const folder = new URL("../../sdk/", import.meta.url);
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(new URL(name, folder), "utf8")]));
}

const source = (name: string): string => `import { definePlugin } from "proofloop/sdk";

export default definePlugin({
  name: "${name}",
  version: "0.1.0",
  apiVersion: ${API_VERSION},
  detectors: [
    {
      name: "${name}",
      // detect is called only where one of these globs matches a file.
      files: ["${name}.build"],
      async detect(project) {
        const lines = (await project.text("${name}.build")).split("\\n");
        const line = lines.findIndex((text) => text.startsWith("test:")) + 1;
        if (line === 0) return { checks: [] };
        return { checks: [{ command: "${name} test", kind: "test", source: { file: "${name}.build", line } }] };
      },
    },
  ],
  lists: [
    {
      name: "${name}",
      // read is called for an intake.plan of such a name, and for what an intake.command prints.
      files: ["*.${name}"],
      read({ text }) {
        const items = [...text.matchAll(/^(TODO|DONE) (.+)/gm)].map(({ 1: state, 2: title, index }) => ({
          title,
          done: state === "DONE",
          marks: [{ start: index, end: index + 4, done: "DONE", open: "TODO" }],
        }));
        return items.length > 0 ? items : undefined;
      },
    },
  ],
  runners: [
    {
      name: "${name}",
      // The rest applies to a check that starts a program with one of these file names.
      programs: ["${name}"],
      // Its tests and their data. An attempt that passes only by changing them is rejected.
      judgeFiles: ["qa/**"],
      // The first group is the test's name.
      results: { passed: "^GOOD (.+)$", failed: "^BAD (.+)$", skipped: "^IDLE (.+)$" },
    },
  ],
  // A plugin may also have agents and rubrics. types/ documents every member.
});
`;

function filesOf(name: string): Record<string, string> {
  const types = Object.entries(sdkTypes()).map(([file, text]) => [`types/${file}`, text] as const);
  const compilerOptions = {
    strict: true,
    noEmit: true,
    target: "esnext",
    module: "preserve",
    allowImportingTsExtensions: true,
    paths: { "proofloop/sdk": ["./types/index"] },
  };
  return {
    "plugin.ts": source(name),
    [`fixtures/basic/${name}.build`]: "compile: src\ntest: compile\n",
    "fixtures/basic.json": jsonText({
      checks: [{ command: `${name} test`, kind: "test", source: { file: `${name}.build`, line: 2 } }],
    }),
    [`fixtures/list/work.${name}`]: "DONE Count quantities\nTODO Print a receipt\n",
    "fixtures/list.json": jsonText({
      checks: [],
      items: [
        { title: "Count quantities", done: true },
        { title: "Print a receipt", done: false },
      ],
      marked: ["DONE Count quantities", "DONE Print a receipt"],
    }),
    [`fixtures/failing.${name}.log`]: "GOOD adds\nBAD totals\n",
    [`fixtures/failing.${name}.json`]: jsonText({
      counts: [{ passed: 1, failed: 1, skipped: 0, broken: 0 }],
      tests: [
        { name: "adds", outcome: "passed" },
        { name: "totals", outcome: "failed" },
      ],
    }),
    "tsconfig.json": jsonText({ compilerOptions, exclude: ["fixtures"] }),
    ...Object.fromEntries(types),
  };
}

/** Writes a working plugin into a new folder, and names it after that. Returns the files. */
export function scaffold(folder: string): string[] {
  const name = basename(resolve(folder));
  if (!/^[a-z\d][\w.-]{0,63}$/i.test(name)) {
    throw new Refusal(`"${name}" cannot be a plugin's name.`, "Use letters, digits and dashes, as in acme-build.");
  }
  if (
    existsSync(folder) &&
    (!statSync(folder).isDirectory() || readdirSync(folder).some((entry) => entry !== ".git"))
  ) {
    throw new Refusal(`${folder} exists, and is not an empty folder.`, "Choose another name.");
  }
  const files = filesOf(name);
  for (const [file, text] of Object.entries(files)) writeWhole(join(folder, file), text);
  return Object.keys(files);
}
