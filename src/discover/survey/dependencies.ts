import * as v from "valibot";
import type { Env } from "../../system/runtime.ts";
import type { Shortfall } from "./shortfall.ts";
import type { Site } from "./site.ts";

interface Installer {
  lock: string;
  install: string;
  /** What the installer writes last, and so tells when it ran. */
  stamps: string[];
}

const NPM: Installer = { lock: "package-lock.json", install: "npm ci", stamps: ["node_modules/.package-lock.json"] };
const NODE: Installer[] = [
  { lock: "pnpm-lock.yaml", install: "pnpm install --frozen-lockfile", stamps: ["node_modules/.modules.yaml"] },
  {
    lock: "yarn.lock",
    install: "yarn install",
    stamps: ["node_modules/.yarn-integrity", "node_modules/.yarn-state.yml", ".yarn/install-state.gz", ".pnp.cjs"],
  },
  { lock: "bun.lock", install: "bun install", stamps: [] },
  { lock: "bun.lockb", install: "bun install", stamps: [] },
  NPM,
];
const OTHERS: (Installer & { home: string })[] = [
  { lock: "composer.lock", install: "composer install", home: "vendor", stamps: ["vendor/composer/installed.json"] },
  { lock: "mix.lock", install: "mix deps.get", home: "deps", stamps: [] },
  { lock: "pubspec.lock", install: "dart pub get", home: ".dart_tool", stamps: [".dart_tool/package_config.json"] },
];
const VENV = "python3 -m venv .venv && .venv/bin/pip install";
const PYTHON: [file: string, install: string][] = [
  ["uv.lock", "uv sync"],
  ["poetry.lock", "poetry install"],
  ["pdm.lock", "pdm install"],
  ["Pipfile", "pipenv install --dev"],
  ["requirements.txt", `${VENV} -r requirements.txt`],
  ["pyproject.toml", `${VENV} -e .`],
  ["setup.py", `${VENV} -e .`],
];
/** These keep their environments outside the project, where their absence cannot be seen. */
const KEPT_ELSEWHERE = ["poetry.lock", "Pipfile"];
/** An installer may write the lock file just after the packages. */
const SLACK_MS = 5000;

const Packages = v.optional(v.record(v.string(), v.unknown()), {});
const Manifest = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ dependencies: Packages, devDependencies: Packages, workspaces: v.optional(v.unknown()) }),
);

function needsPackages(site: Site): boolean {
  const { success, output } = v.safeParse(Manifest, site.text("package.json"));
  return (
    success && (!!output.workspaces || Object.keys({ ...output.dependencies, ...output.devDependencies }).length > 0)
  );
}

const nodeInstaller = (site: Site): Installer =>
  NODE.find(({ lock }) => site.has(lock)) ?? { ...NPM, install: "npm install" };

function shortfallOf(site: Site, { lock, install: fix, stamps }: Installer, home: string): Shortfall[] {
  const times = [home, ...stamps].flatMap((path) => site.stats(path)?.mtimeMs ?? []);
  if (times.length === 0) return [{ id: "dependencies", evidence: `The dependencies are missing: no ${home}`, fix }];
  const installed = Math.max(...(times.length > 1 ? times.slice(1) : times));
  const isStale = (site.stats(lock)?.mtimeMs ?? 0) > installed + SLACK_MS;
  return isStale ? [{ id: "dependencies", evidence: `${home} is older than ${lock}`, fix }] : [];
}

export const virtualenvOf = (site: Site): string | undefined =>
  [".venv", "venv", "env", ".env"].find((path) => site.has(`${path}/pyvenv.cfg`));

function pythonShortfall(site: Site, env: Env): Shortfall[] {
  const [file, fix] = PYTHON.find(([name]) => site.has(name)) ?? [];
  if (!file || !fix || KEPT_ELSEWHERE.includes(file) || env.VIRTUAL_ENV || env.CONDA_PREFIX || virtualenvOf(site))
    return [];
  return [{ id: "virtualenv", evidence: `There is a ${file}, and no virtualenv is active or in the project`, fix }];
}

/** Dependencies that are missing, or older than their lock file. `top` is the path to the top of the repository. */
export function dependencyShortfalls(site: Site, top: string, env: Env): Shortfall[] {
  const isHoisted = top !== "." && site.has(`${top}/node_modules`) && !NODE.some(({ lock }) => site.has(lock));
  return [
    ...(needsPackages(site) && !isHoisted ? shortfallOf(site, nodeInstaller(site), "node_modules") : []),
    ...OTHERS.filter(({ lock }) => site.has(lock)).flatMap((other) => shortfallOf(site, other, other.home)),
    ...pythonShortfall(site, env),
  ];
}
