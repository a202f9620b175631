// An editable install in a Python environment outside the project imports the checkout's source. Pure.
import { delimiter, dirname, isAbsolute, join } from "node:path";
import type { CopyNeeds, CopyPlace } from "proofloop/sdk";

const SITES = ["lib/python*/site-packages", "local/lib/python*/dist-packages", "Lib/site-packages"];

/** The environments that `python` may be: the active ones, those on PATH, and the user's and the system's own. */
function prefixesOf({ env, home }: CopyPlace): string[] {
  const onPath = (env.PATH ?? "")
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => dirname(folder));
  const pyenv = join(env.PYENV_ROOT ?? join(home, ".pyenv"), "versions", "*");
  return [
    ...new Set(
      [env.VIRTUAL_ENV, env.CONDA_PREFIX, ...onPath, join(home, ".local"), pyenv].flatMap((prefix) => prefix || []),
    ),
  ];
}

/** The folders that a `.pth` file adds, or that hold the packages which a finder of setuptools maps. */
function foldersIn(file: string, text: string): string[] {
  if (file.endsWith(".pth")) return text.split("\n").map((line) => line.trim());
  const mapping = /^MAPPING\b.*/m.exec(text)?.[0] ?? "";
  return [...mapping.matchAll(/: '([^']+)'/g)].map(([, path = ""]) => dirname(path));
}

/** Puts the copy's own source ahead of the checkout's. */
export function editableNeeds(projects: string[], copy: CopyPlace): CopyNeeds {
  const { env, relocate, textAt, isInCheckout } = copy;
  const sites = projects.length > 0 ? prefixesOf(copy).filter((prefix) => !isInCheckout(prefix)) : [];
  const files = sites.flatMap((prefix) =>
    SITES.flatMap((site) => copy.find(join(prefix, site), /\.pth$|^__editable__.*finder\.py$/)),
  );
  const own = files
    .flatMap((file) => foldersIn(file, textAt(file) ?? ""))
    .filter((folder) => isAbsolute(folder) && relocate(folder) !== folder);
  if (own.length === 0) return {};
  return {
    env: {
      PYTHONPATH: [...new Set([env.PYTHONPATH, ...own].flatMap((path) => (path ? relocate(path) : [])))].join(
        delimiter,
      ),
    },
  };
}
