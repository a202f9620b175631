// The virtual environment of a Python project, and how packages get in and out of it. Pure.

import { formatCommand } from "../../system/command.ts";
import type { Project } from "./installer.ts";
import { holdsAny, inFolder, upFrom, wayTo } from "./lookup.ts";

const NAMES = [".venv", "venv", "env", ".env"];

export interface VirtualEnvironment {
  /** From the project's folder. */
  path: string;
  /** A command of pip's that acts on this environment and on no other. */
  pip(action: "install" | "uninstall", words: string[]): string;
}

/** The nearest environment in or above the project's folder. It never lies outside the repository. */
export function environmentOf({ folder, files }: Project): VirtualEnvironment | undefined {
  const found = upFrom(folder)
    .flatMap((above) => NAMES.map((name) => inFolder(above, name)))
    .find((candidate) => holdsAny(files, candidate, ["pyvenv.cfg"]));
  if (found === undefined) return undefined;
  const path = wayTo(folder, found);
  const python = `${path}/${holdsAny(files, found, ["Scripts/python.exe"]) ? "Scripts/python.exe" : "bin/python"}`;
  const hasPip = holdsAny(files, found, ["bin/pip", "Scripts/pip.exe"]);
  const isOfUv = /^uv *=/m.test(files.text(inFolder(found, "pyvenv.cfg")) ?? "");
  const program = hasPip ? [python, "-I", "-m", "pip"] : ["pip", "--python", python];
  return {
    path,
    pip: (action, words) =>
      formatCommand(
        isOfUv
          ? ["uv", "pip", action, "--python", python, ...words]
          : [...program, action, ...(action === "uninstall" ? ["--yes"] : []), ...words],
      ),
  };
}
