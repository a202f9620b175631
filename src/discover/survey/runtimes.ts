import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isBelow } from "../../system/paths.ts";
import { versionOf } from "../../system/processes/version.ts";
import { which } from "../../system/processes/which.ts";

import type { Shortfall } from "./shortfall.ts";
import type { Site } from "./site.ts";

interface Runtime {
  program: string;
  files: string[];
  /** Its names in `.tool-versions`. */
  tools: string[];
  install: string;
}

const RUNTIMES: Runtime[] = [
  { program: "node", files: [".nvmrc", ".node-version"], tools: ["nodejs", "node"], install: "nvm install" },
  { program: "python3", files: [".python-version"], tools: ["python"], install: "pyenv install" },
  { program: "ruby", files: [".ruby-version"], tools: ["ruby"], install: "rbenv install" },
  { program: "bun", files: [".bun-version"], tools: ["bun"], install: "mise use bun@" },
];
const TOOL_VERSIONS = ".tool-versions";
const VERSION = /\d{1,9}(?:\.\d{1,9}){0,2}/;
/** A version manager's stand-in follows the pin by itself, and asking it may run or download something. */
const SHIM = /[\\/](?:shims|\.volta)[\\/]/;

const virtualenvOf = (site: Site): string | undefined =>
  [".venv", "venv", "env", ".env"].find((path) => site.has(`${path}/pyvenv.cfg`));

/** An alias such as `lts/*` pins nothing that can be compared. */
function pinOf(site: Site, { files, tools }: Runtime): { file: string; version: string } | undefined {
  const rows = (file: string): string[][] =>
    (site.text(file) ?? "")
      .split("\n")
      .map((line) => line.trim().split(/\s+/))
      .filter(([first]) => first && !first.startsWith("#"));
  const pins = [
    ...files.map((file) => ({ file, word: rows(file)[0]?.[0] })),
    { file: TOOL_VERSIONS, word: rows(TOOL_VERSIONS).find(([tool = ""]) => tools.includes(tool))?.[1] },
  ];
  const { file, word = "" } = pins.find((pin) => pin.word) ?? {};
  const version = word.replace(/^(?:v|ruby-)/i, "");
  return file && version.match(VERSION)?.[0] === version ? { file, version } : undefined;
}

/** The version of a program of the machine's. One that lies in the project is the project's code, and is not run. */
async function runningVersion(program: string, project: string): Promise<string | undefined> {
  const isOwn = [program, realpathSync.native(program)].some((path) => isBelow(project, path));
  if (isOwn || SHIM.test(program)) return undefined;
  return versionOf(program, VERSION, { cwd: dirname(program), timeoutMs: 5000 });
}

async function shortfallOf(site: Site, top: string, runtime: Runtime): Promise<Shortfall[]> {
  const pin = pinOf(site, runtime);
  if (!pin) return [];
  const gap = runtime.install.endsWith("@") ? "" : " ";
  const fix = pin.file === TOOL_VERSIONS ? "asdf install" : `${runtime.install}${gap}${pin.version}`;
  const lacks = (found: string): Shortfall[] => [
    { id: "runtime", evidence: `${pin.file} pins ${runtime.tools.at(-1)} ${pin.version}, and ${found}`, fix },
  ];
  const virtualenv = runtime.program === "python3" && virtualenvOf(site);
  const program = which(runtime.program, site.root);
  if (!virtualenv && !program) return lacks(`${runtime.program} is not on PATH`);
  const running = virtualenv
    ? site.text(`${virtualenv}/pyvenv.cfg`)?.match(/^version(?:_info)? ?= ?([\d.]{1,20})/m)?.[1]
    : program && (await runningVersion(program, resolve(site.root, top)));
  if (!running || `${running}.`.startsWith(`${pin.version}.`)) return [];
  return lacks(`${virtualenv || "PATH"} has ${running}`);
}

/** Runtimes that the project pins, and that are not the ones which would run. */
export const runtimeShortfalls = async (site: Site, top: string): Promise<Shortfall[]> =>
  (await Promise.all(RUNTIMES.map((runtime) => shortfallOf(site, top, runtime)))).flat();
