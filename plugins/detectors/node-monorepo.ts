import type { DetectedCheck, Detector } from "proofloop/sdk";
import { json } from "./support/json.ts";
import { EXEC, type Manager, managerOf } from "./support/node.ts";
import { at, has, textsOf } from "./support/tree.ts";
import { yaml } from "./support/yaml.ts";

const EVERY_WORKSPACE: Record<Manager, string> = {
  npm: "npm test --workspaces --if-present",
  pnpm: "pnpm -r test",
  yarn: "yarn workspaces run test",
  bun: "bun run --filter '*' test",
};
const SAMPLE = 20;

/** For a root that leaves the tests to its packages. */
export const nodeMonorepo: Detector = {
  name: "node-monorepo",
  files: ["{turbo.json,turbo.jsonc,nx.json,lerna.json,pnpm-workspace.yaml,package.json}"],
  async detect(project) {
    const root = await project.read("package.json", json);
    if (has(root, "scripts", "test") && !at(root, "scripts", "test").text?.startsWith("echo")) return { checks: [] };
    const manager = await managerOf(project, root);
    const checks: DetectedCheck[] = [];
    const add = (command: string, file: string, line: number, confidence: number): void =>
      void checks.push({ command, kind: "test", confidence, source: { file, line } });

    for (const [file, key, command] of [
      ["turbo.json", "tasks", "turbo run test"],
      ["turbo.jsonc", "tasks", "turbo run test"],
      ["turbo.json", "pipeline", "turbo run test"],
      ["nx.json", "targetDefaults", "nx run-many -t test"],
    ] as const) {
      const config = await project.read(file, json);
      if (has(config, key, "test")) add(`${EXEC[manager]} ${command}`, file, at(config, key, "test").line, 0.65);
    }

    const lerna = await project.read("lerna.json", json);
    const lists = [at(root, "workspaces"), at(root, "workspaces", "packages"), at(lerna, "packages")];
    const folders = [...lists, at(await project.read("pnpm-workspace.yaml", yaml), "packages")].flatMap(textsOf);
    const manifests = await project.glob(...folders.slice(0, SAMPLE).map((folder) => `${folder}/package.json`));
    for (const file of manifests.slice(0, SAMPLE)) {
      const { text = "echo", line } = at(await project.read(file, json), "scripts", "test");
      if (/^(echo|exit|true)\b|--watch\b/.test(text)) continue;
      const berry = manager === "yarn" && (await project.exists(".yarnrc.yml"));
      const own = berry ? "yarn workspaces foreach -A run test" : EVERY_WORKSPACE[manager];
      add(lerna ? `${EXEC[manager]} lerna run test` : own, file, line, 0.55);
      break;
    }
    return { checks };
  },
};
