// Runs a script of package.json as a package manager would.

import { delimiter, join, relative } from "node:path";
import { withSlashes } from "../../../system/files.ts";
import { isBelow } from "../../../system/paths.ts";
import { shellWord } from "../../../system/text.ts";
import { untilFailure } from "../paths.ts";
import { atLine, type Scope, sight, variable } from "../scope.ts";
import { runWith } from "../scripts.ts";
import { inProcess, sightText } from "../shell/process.ts";
import { type State, withExport } from "../state.ts";
import { namedTask } from "../unit.ts";
import { foldersUp, type Manifest, nearest, pnpmSettings } from "./manifests.ts";

export interface ScriptCall {
  manager: string;
  name: string;
  args: readonly string[];
  /** Settings from the command line, by their name in .npmrc. */
  settings?: Record<string, string | undefined>;
}

interface Setting {
  value: string;
  /** The scope of the line that sets it. */
  scope: Scope;
}

function settingIn(file: string, key: string, scope: Scope): Setting | undefined {
  const lines =
    scope.walk.shared
      .read(file)
      ?.split("\n")
      .map((line) => line.trim().replace(/["']/g, "")) ?? [];
  const index = lines.findLastIndex((line) => line.split(/[\s=]/, 1)[0] === key);
  if (index < 0) return undefined;
  const value =
    (lines[index] ?? "")
      .slice(key.length)
      .replace(/^[\s=]+/, "")
      .split(/\s[;#]/)[0]
      ?.trim() || "true";
  return { value, scope: atLine(scope, file, index + 1) };
}

function configured(
  key: string,
  { manager, settings }: ScriptCall,
  { folder }: Manifest,
  state: State,
  scope: Scope,
): Setting | undefined {
  if (!/^(?:npm|pnpm|yarn)$/.test(manager)) return undefined;
  const name = `npm_config_${key.replaceAll("-", "_")}`;
  const given = settings?.[key] ?? (variable(name, state, scope) ?? variable(name.toUpperCase(), state, scope))?.[0];
  if (given !== undefined) return { value: given || "true", scope };
  const pnpm = manager === "pnpm" && key === "script-shell" ? pnpmSettings(folder, scope) : undefined;
  if (pnpm?.scriptShell) return { value: pnpm.scriptShell, scope: atLine(scope, pnpm.file, 1) };
  const project = manager === "yarn" ? [".yarnrc", ".npmrc"] : [".npmrc"];
  const files = project.flatMap((each) => nearest([each], folder, scope) ?? []);
  for (const file of files) if (isBelow(scope.walk.shared.cwd, file)) sight(scope, "files", file);
  const home = join(variable("HOME", state, scope)?.[0] ?? folder, ".npmrc");
  return [...files, home].map((file) => settingIn(file, key, scope)).find(Boolean);
}

/** Puts the installed packages' programs first on PATH. */
export function withPackageBins(state: State, folder: string, scope: Scope): State {
  const bins = foldersUp(folder).map((each) => join(each, "node_modules", ".bin"));
  const path = variable("PATH", state, scope)?.[0]?.split(delimiter) ?? [];
  return withExport(state, "PATH", [...new Set([...bins, ...path])].join(delimiter));
}

function runsHooks({ manager }: ScriptCall, { folder, packageManager = "" }: Manifest, scope: Scope): boolean {
  if (manager !== "yarn") return manager !== "node" && manager !== "deno";
  return !/^yarn@(?!1\.)/.test(packageManager) && !nearest([".yarnrc.yml"], folder, scope);
}

export function runScript(call: ScriptCall, manifest: Manifest, start: State, outer: Scope): State[] {
  const { file, folder, scripts = {} } = manifest;
  const setting = (key: string): Setting | undefined => configured(key, call, manifest, start, outer);
  const [shell, ignored] = [setting("script-shell"), setting("ignore-scripts")?.value === "true"];
  const hooks = runsHooks(call, manifest, outer) && !(ignored && call.manager !== "pnpm");
  const names = (hooks ? [`pre${call.name}`, call.name, `post${call.name}`] : [call.name]).filter(
    (name) => scripts[name] !== undefined,
  );
  const definition = (name: string): Scope => atLine(outer, file, manifest.lineOf("scripts", name));
  sight(outer, "files", file);
  if (shell) sight(outer, "commands", `script-shell=${shell.value}`);

  const step = (name: string, state: State, scope: Scope): State[] => {
    const body = scripts[name] ?? "";
    sightText(scope, `${withSlashes(relative(scope.walk.shared.cwd, file))} ${name}`, body);
    const text = [body, ...(name === call.name ? call.args.map(shellWord) : [])].join(" ");
    const usable = !shell || /sh(?:\.exe)?$/.test(shell.value);
    const source = { ...(usable ? definition(name) : shell.scope).at.source, text, expanded: call.args.length > 0 };
    const launcher = [shell?.value ?? (call.manager === "bun" || call.manager === "deno" ? "bash" : "sh"), "-c"];
    return runWith(launcher, source, withExport(state, "npm_lifecycle_event", name), scope);
  };
  return inProcess(start, outer, (child, scope) => {
    const state = withExport(withPackageBins({ ...child, cwd: folder }, folder, scope), "npm_execpath", call.manager);
    return namedTask(call.name, state, scope, definition(call.name), () =>
      untilFailure(names, state, scope.walk, (name, from) => step(name, from, scope)),
    );
  });
}
