import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { type CheckKind, type DetectedCheck, type Detector, defineDetector, type Project } from "proofloop/sdk";
import * as v from "valibot";

const SCRIPTS: [name: string, kind: CheckKind, confidence: number][] = [
  ["test", "test", 0.9],
  ["typecheck", "typecheck", 0.6],
  ["lint", "lint", 0.6],
  ["build", "build", 0.4],
];
const LOCK_FILES: Record<string, string> = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
};
const Manifest = v.object({
  packageManager: v.optional(v.string()),
  scripts: v.optional(v.record(v.string(), v.unknown()), {}),
});

async function managerOf(project: Project, declared: string | undefined): Promise<string> {
  const named = declared?.match(/^(npm|pnpm|yarn|bun)@/)?.[1];
  if (named) return named;
  for (const [file, manager] of Object.entries(LOCK_FILES)) if (await project.exists(file)) return manager;
  return "npm";
}

export const packageJson: Detector = defineDetector({
  name: "package-json",
  files: ["package.json"],
  async detect(project) {
    const text = await project.text("package.json");
    const { scripts, packageManager } = v.parse(Manifest, JSON.parse(text));
    const manager = await managerOf(project, packageManager);
    const tree = parseTree(text);
    const checks = SCRIPTS.flatMap(([name, kind, confidence]): DetectedCheck[] => {
      const node = tree && findNodeAtLocation(tree, ["scripts", name]);
      if (!node || String(scripts[name]).includes("no test specified")) return [];
      // `bun test` would start Bun's own runner, not the script.
      const command = name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`;
      const line = text.slice(0, node.offset).split("\n").length;
      return [{ command, kind, confidence, source: { file: "package.json", line } }];
    });
    return { checks };
  },
});
