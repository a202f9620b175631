import type { Detector, Task } from "proofloop/sdk";
import { json } from "./support/json.ts";
import { MANAGERS, type Manager, managerOf } from "./support/node.ts";
import { at } from "./support/tree.ts";
import { quoted } from "./support/words.ts";

function commandFor(manager: Manager, name: string, script: string): string {
  // `bun test` would start Bun's own runner, not the script.
  const command = name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${quoted(name)}`;
  // These runners watch unless they are told not to.
  if (/\b(react-scripts|craco|react-app-rewired) test\b/.test(script) && !/CI=|watchAll=false/.test(script)) {
    return `CI=true ${command}`;
  }
  const watches = /^ng test\b/.test(script) && !/watch/.test(script);
  return watches ? `${command}${manager === "npm" ? " --" : ""} --watch=false` : command;
}

const aliasesFor = (name: string): string[] => [
  ...MANAGERS.map((manager) => `${manager} run ${name}`),
  ...[`npm run-script ${name}`, `pnpm ${name}`, `yarn ${name}`, `nr ${name}`],
  ...(name === "test" ? ["npm test", "npm t", "pnpm t"] : name === "build" ? [] : [`bun ${name}`]),
];

export const packageJson: Detector = {
  name: "package-json",
  files: ["package.json"],
  async detect(project) {
    const manifest = await project.read("package.json", json);
    const manager = await managerOf(project, manifest);
    const entries = at(manifest, "scripts").entries();
    const scripts = new Map(entries.map(([name, { text }]) => [name, text]));
    const isHook = (name: string): boolean => /^(pre|post)/.test(name) && scripts.has(name.replace(/^(pre|post)/, ""));
    const tasks = entries
      .filter(([name]) => !isHook(name))
      .map(
        ([name, { text = "" }, line]): Task => ({
          name,
          command: commandFor(manager, name, text),
          aliases: aliasesFor(name),
          runs: [scripts.get(`pre${name}`), text, scripts.get(`post${name}`)].join("\n"),
          source: { file: "package.json", line },
        }),
      );
    return { checks: [], tasks };
  },
};
