// The virtual environment of a Python project, and how packages get in and out of it. Pure.

import type { InstallProject } from "proofloop/sdk";
import { holdsAny, inFolder, upFrom, wayTo } from "./support/lookup.ts";
import { formatCommand } from "./support/shell.ts";

const NAMES = [".venv", "venv", "env", ".env"];

/** Prints those of its arguments that no other package requires. A local project's record is stale, and is not asked. */
const UNNEEDED = String.raw`import importlib.metadata, re, site, sys
name = lambda text: re.sub(r"[-_.]+", "-", re.match(r"[\w.-]*", text)[0]).lower()
needs = {name(d.metadata["Name"] or ""): {name(r) for r in d.requires or [] if "extra ==" not in r}
  for d in importlib.metadata.distributions(path=site.getsitepackages())
  if "dir_info" not in (d.read_text("direct_url.json") or "")}
gone = set(sys.argv[1:])
for _ in sys.argv: gone -= {needed for user in needs.keys() - gone for needed in needs[user]}
print(*gone, end="")`;

/** Its commands act on this environment and on no other, whichever is active. */
export interface VirtualEnvironment {
  /** From the project's folder. */
  path: string;
  install(words: string[]): string;
  /** Leaves a package that another one still needs. */
  uninstall(names: string[]): string;
}

/** The nearest environment in or above the project's folder. It never lies outside the repository. */
export function environmentOf({
  folder,
  files,
}: Pick<InstallProject, "folder" | "files">): VirtualEnvironment | undefined {
  const found = upFrom(folder)
    .flatMap((above) => NAMES.map((name) => inFolder(above, name)))
    .find((candidate) => holdsAny(files, candidate, ["pyvenv.cfg"]));
  if (found === undefined) return undefined;
  const path = wayTo(folder, found);
  const python = `${path}/${holdsAny(files, found, ["Scripts/python.exe"]) ? "Scripts/python.exe" : "bin/python"}`;
  const hasPip = holdsAny(files, found, ["bin/pip", "Scripts/pip.exe"]);
  const isOfUv = /^uv *=/m.test(files.text(inFolder(found, "pyvenv.cfg")) ?? "");
  const pip = hasPip ? [python, "-I", "-m", "pip"] : ["pip", "--python", python];
  const [install, uninstall] = isOfUv
    ? [
        ["uv", "pip", "install", "--python", python],
        ["uv", "pip", "uninstall", "--python", python],
      ]
    : [
        [...pip, "install"],
        [...pip, "uninstall", "--yes"],
      ];
  return {
    path,
    install: (words) => formatCommand([...install, ...words]),
    uninstall: (names) =>
      `gone=$(${formatCommand([python, "-I", "-c", UNNEEDED, ...names])}) && { test -z "$gone" || ${formatCommand(uninstall)} $gone; }`,
  };
}
