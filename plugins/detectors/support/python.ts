import type { Project } from "proofloop/sdk";
import { toml } from "./toml.ts";
import { has } from "./tree.ts";

/** What starts a program inside the project's environment. Empty if it has no manager. */
export async function pythonPrefix(project: Project): Promise<string> {
  for (const [lock, manager] of Object.entries({
    "uv.lock": "uv",
    "poetry.lock": "poetry",
    "pdm.lock": "pdm",
    Pipfile: "pipenv",
  })) {
    if (await project.exists(lock)) return `${manager} run `;
  }
  const pyproject = await project.read("pyproject.toml", toml);
  if (has(pyproject, "tool", "poetry")) return "poetry run ";
  if (has(pyproject, "tool", "pdm", "dev-dependencies")) return "pdm run ";
  return has(pyproject, "tool", "uv") ? "uv run " : "";
}

/** The same for a tool that people often install for themselves. Empty unless the project's lock file has it. */
export async function prefixFor(tool: string, project: Project): Promise<string> {
  const lock = await project.first("{uv,poetry,pdm}.lock");
  const isLocked = lock && (await project.read(lock, (text) => text.includes(`\nname = "${tool}"\n`)));
  return isLocked ? pythonPrefix(project) : "";
}

export const python = (prefix: string): string => (prefix ? `${prefix}python` : "python3");
