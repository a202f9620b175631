import type { Project } from "proofloop/sdk";
import { at, type Tree } from "./tree.ts";

export type Manager = "npm" | "pnpm" | "yarn" | "bun";

export const MANAGERS: Manager[] = ["npm", "pnpm", "yarn", "bun"];
/** How each starts a program that is already installed. */
export const EXEC: Record<Manager, string> = { npm: "npx", pnpm: "pnpm exec", yarn: "yarn", bun: "bunx" };

const SIGNS: [Manager, string][] = [
  ["pnpm", "pnpm-{lock,workspace}.yaml"],
  ["bun", "bun.{lock,lockb}"],
  ["yarn", "{yarn.lock,.yarnrc.yml}"],
];

export async function managerOf(project: Project, manifest: Tree | undefined): Promise<Manager> {
  const declared = at(manifest, "packageManager").text ?? at(manifest, "devEngines", "packageManager", "name").text;
  const named = MANAGERS.find((manager) => declared?.split("@")[0] === manager);
  if (named) return named;
  for (const [manager, glob] of SIGNS) if (await project.first(glob)) return manager;
  return "npm";
}
