import type { Detector } from "proofloop/sdk";
import { declare, type Rule } from "./support/declare.ts";
import { json } from "./support/json.ts";
import { EXEC, managerOf } from "./support/node.ts";

const TESTS = ["**/*.{test,spec}.*", "{test,tests,__tests__,*/__tests__}/*.*"];

/** For a project whose scripts are missing, or only watch. */
export const nodeRunners: Detector = declare({
  name: "node-runners",
  files: ["package.json"],
  async rules(project): Promise<Rule[]> {
    const manifest = await project.read("package.json", json);
    const manager = await managerOf(project, manifest);
    if (!manifest) return [];
    const test = (command: string, says: RegExp): Rule => ({
      command,
      kind: "test",
      confidence: 0.25,
      says,
      given: TESTS,
    });
    return [
      test(`${EXEC[manager]} vitest run`, /"vitest": *"[\^~\dcl]/),
      test(`${EXEC[manager]} jest`, /"jest": *"[\^~\dcl]/),
      test(`${EXEC[manager]} mocha`, /"mocha": *"[\^~\dcl]/),
      ...(manager === "bun" ? [test("bun test", /"(@types\/bun|bun-types)":/)] : []),
    ];
  },
});
