import type { Detector } from "proofloop/sdk";
import { applying } from "./support/declare.ts";
import { json } from "./support/json.ts";
import { at, textsOf } from "./support/tree.ts";
import { quoted } from "./support/words.ts";

export const deno: Detector = {
  name: "deno",
  files: ["deno.{json,jsonc}"],
  async detect(project) {
    const [file = ""] = project.matches;
    const config = await project.read(file, json);
    const call = (name: string): string => `deno task ${quoted(name)}`;
    const tasks = at(config, "tasks")
      .entries()
      .map(([name, task, line]) => ({
        name,
        command: call(name),
        runs: [...textsOf(at(task, "dependencies")).map(call), task.text ?? at(task, "command").text].join("\n"),
        source: { file, line },
      }));
    const checks = await applying(project, file, [
      { command: "deno test", kind: "test", confidence: 0.4, given: ["**/{*[._]test,test}.{ts,tsx,js,mjs}"] },
      { command: "deno lint", kind: "lint", confidence: 0.4 },
    ]);
    return { checks: config ? checks : [], tasks };
  },
};
