// The command lines of npm, pnpm, Yarn and Bun.

import { resolve } from "node:path";
import { isBelow } from "../../../system/paths.ts";
import { type Arguments, hasOption, optionOf, readArguments, valuesOf } from "../arguments.ts";
import { untilFailure } from "../paths.ts";
import { type Launcher, type Scope, sight, skipped } from "../scope.ts";
import { shell } from "../scripts.ts";
import { matches } from "../shell/patterns.ts";
import { inProcess } from "../shell/process.ts";
import { isKnown, type State, withStatus } from "../state.ts";
import { programName } from "../tools.ts";
import { unseenTask } from "../unit.ts";
import { type Manifest, packageAt, workspacePackages } from "./manifests.ts";
import { runScript, type ScriptCall, withPackageBins } from "./package-scripts.ts";

const VALUED =
  "--prefix -C --dir --cwd --filter -F --script-shell --loglevel --reporter --workspace-concurrency --package";
const RUN = /^(?:run|run-script|rum|urn)$/;
const TEST = /^(?:test|t|tst|it|install-test|cit|install-ci-test)$/;
const OWN_COMMANDS =
  /^(?:install|i|ci|add|remove|rm|update|up|upgrade|link|unlink|audit|outdated|ls|list|why|pack|publish|config|cache|init|info|view|bin|root|store|prune|dedupe|rebuild|version|pm)$/;

function selects(selector: string, { name = "", folder }: Manifest, cwd: string): boolean {
  const pattern = selector.replace(/^\.\.\.\^?|\^?\.\.\.$|[{}]/g, "");
  const path = resolve(cwd, pattern);
  return !!(matches(pattern, name) || name.endsWith(`/${pattern}`) || matches(path, folder) || isBelow(path, folder));
}

/** The packages that a command is for, if it is for others than the nearest. */
function chosen(manager: string, given: Arguments, cwd: string, scope: Scope): Manifest[] | undefined {
  const selectors = valuesOf(given, manager === "npm" ? "-w --workspace" : "--filter -F");
  if (selectors.length === 0 && !hasOption(given, "--workspaces --ws -r --recursive")) return undefined;
  const [wanted, unwanted] = [
    selectors.filter((each) => !each.startsWith("!")),
    selectors.filter((each) => each.startsWith("!")),
  ];
  const root = hasOption(given, "--include-workspace-root") ? packageAt(cwd, scope) : undefined;
  const found = workspacePackages(cwd, manager === "pnpm", scope).filter(
    (manifest) =>
      (wanted.length === 0 || wanted.some((each) => selects(each, manifest, cwd))) &&
      !unwanted.some((each) => selects(each.slice(1), manifest, cwd)),
  );
  return root ? [root, ...found] : found;
}

/** Starts an installed package's program, as `npx` does. */
const execute: Launcher = ([, ...args], start, outer) => {
  const given = readArguments(args, "-p --package -c --call");
  const call = optionOf(given, "-c --call");
  if (call === undefined && given.operands.length === 0) return undefined;
  return inProcess(start, outer, (child, scope) => {
    const state = withPackageBins(child, child.cwd, scope);
    return call === undefined ? scope.program(given.operands, state, scope) : shell(["sh", "-c", call], state, scope);
  });
};

function inPackages(call: ScriptCall, packages: Manifest[], optional: boolean, state: State, scope: Scope): State[] {
  const pattern = call.manager === "pnpm" && /^\/.+\/$/.test(call.name);
  const runs = packages.flatMap((manifest) => (manifest.scripts?.[call.name] === undefined ? [] : [manifest]));
  if (packages.length === 0 || pattern || !isKnown(call.name))
    return unseenTask([call.manager, call.name, ...call.args], `the script \`${call.name}\``, state, scope);
  for (const { file } of packages) sight(scope, "files", file);
  if (runs.length < packages.length && !optional) return [withStatus(state, 1)];
  if (runs.length === 0)
    skipped(
      scope,
      `There is no script \`${call.name}\`, and its absence is let pass.`,
      "Add the script, or name one that exists.",
    );
  return untilFailure(runs, state, scope.walk, (manifest, from) => runScript(call, manifest, from, scope));
}

/** Rewrites Yarn's workspace commands as the options that the others use. */
function asOptions(args: readonly string[]): readonly string[] {
  const index = args.findIndex((arg) => !arg.startsWith("-"));
  const [verb, second = "", ...rest] = args.slice(Math.max(0, index));
  if (verb === "workspace") return ["--filter", second, ...rest];
  if (verb !== "workspaces") return args;
  return [
    "-r",
    ...(second === "foreach"
      ? readArguments(rest, "-j --jobs --include --exclude --from").operands
      : [second, ...rest]),
  ];
}

const manage: Launcher = ([program = "", ...written], start, scope) => {
  const manager = programName(program).replace("yarnpkg", "yarn");
  const args = manager === "yarn" ? asOptions(written) : written.map((arg) => (arg === "-ws" ? "--workspaces" : arg));
  const valued = manager === "npm" ? `${VALUED} -w --workspace` : VALUED;
  const [verb = ""] = readArguments(args, valued).operands;
  const explicit = RUN.test(verb);
  const executes = /^(?:exec|x|dlx)$/.test(verb);
  const given = readArguments(args, valued, manager === "npm" && !executes ? Infinity : explicit ? 2 : 1);
  const [word = "", ...rest] = given.operands.slice(explicit ? 1 : 0);
  const cwd = isKnown(start.cwd) ? resolve(start.cwd, optionOf(given, "--prefix -C --dir --cwd") ?? "") : start.cwd;
  const back = (ends: State[] | undefined): State[] | undefined => ends?.map((end) => ({ ...end, cwd: start.cwd }));
  const state = { ...start, cwd };
  if (executes) return back(execute([verb, ...rest], state, scope));
  if (!word || (!explicit && (OWN_COMMANDS.test(verb) || (manager === "bun" && /^(?:test|build)$/.test(verb)))))
    return undefined;
  if (manager === "npm" && !explicit && !TEST.test(verb) && !/^(?:start|stop|restart)$/.test(verb)) return undefined;

  const name = !explicit && TEST.test(word) ? "test" : word;
  const several = chosen(manager, given, cwd, scope);
  const packages = several ?? [packageAt(cwd, scope) ?? []].flat();
  const optional = hasOption(given, "--if-present") || (several !== undefined && manager !== "npm");
  const defined = packages.some(({ scripts }) => scripts?.[name] !== undefined);
  if (!defined && !optional && manager !== "npm" && name !== "test" && !(explicit && manager === "pnpm"))
    return manager === "bun" && /\.[cm]?[jt]sx?$/.test(name)
      ? undefined
      : back(execute(["", name, ...rest], state, scope));
  const settings = {
    "script-shell": optionOf(given, "--script-shell"),
    "ignore-scripts": optionOf(given, "--ignore-scripts"),
  };
  const call = { manager, name, args: rest[0] === "--" ? rest.slice(1) : rest, settings };
  return back(inPackages(call, packages, optional, state, scope));
};

const node: Launcher = ([, ...args], state, scope) => {
  const given = readArguments(args, "--run");
  const name = optionOf(given, "--run");
  if (name === undefined) return undefined;
  const packages = [packageAt(state.cwd, scope) ?? []].flat();
  return inPackages({ manager: "node", name, args: given.operands }, packages, false, state, scope);
};

export const PACKAGE_MANAGERS: Record<string, Launcher> = {
  ...{ npm: manage, pnpm: manage, yarn: manage, yarnpkg: manage, bun: manage },
  ...{ npx: execute, pnpx: execute, bunx: execute, node },
};
