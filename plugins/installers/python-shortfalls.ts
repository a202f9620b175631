import type { InstallShortfall, InstallSite } from "proofloop/sdk";

const VENV = "python3 -m venv .venv && .venv/bin/pip install";
/** Poetry and Pipenv keep their environments outside the project, where their absence cannot be seen. */
const FIXES: [file: string, fix?: string][] = [
  ["uv.lock", "uv sync"],
  ["poetry.lock"],
  ["pdm.lock", "pdm install"],
  ["Pipfile"],
  ["requirements.txt", `${VENV} -r requirements.txt`],
  ["pyproject.toml", `${VENV} -e .`],
  ["setup.py", `${VENV} -e .`],
];

export function shortfalls({ exists, env }: InstallSite): InstallShortfall[] {
  const [file, fix] = FIXES.find(([name]) => exists(name)) ?? [];
  if (!fix || env.VIRTUAL_ENV || env.CONDA_PREFIX) return [];
  if ([".venv", "venv", "env", ".env"].some((path) => exists(`${path}/pyvenv.cfg`))) return [];
  return [{ id: "virtualenv", evidence: `There is a ${file}, and no virtualenv is active or in the project`, fix }];
}
