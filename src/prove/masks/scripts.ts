// Shells, the script files that they run, and what those source.

import { realpathSync } from "node:fs";
import { basename, relative, resolve } from "node:path";
import { withSlashes } from "../../system/files.ts";
import { isBelow } from "../../system/paths.ts";
import { ifPossible } from "./examination.ts";
import { leaf, locate } from "./leaf.ts";
import { cannotSee, givenText, type Launcher, type Scope, sight, skipped, within } from "./scope.ts";
import { readOptions } from "./shell/options.ts";
import { doubted, inProcess, runText, sightText } from "./shell/process.ts";
import { isKnown, type Source, type State, UNKNOWN, withOption, withStatus, withVar } from "./state.ts";
import { isTestName, programName } from "./tools.ts";
import { unit, unseenTask } from "./unit.ts";

export const SHELLS = /^(?:sh|bash|dash|ash|ksh|mksh|zsh)$/;
/** Files that are sourced only to set variables. */
const SETTINGS = /(?:^|[/.])(?:activate|env|envrc|nvm\.sh|profile|bashrc|os-release)(?:\.\w+)?$/;

function asShell(program: string, state: State, scope: Scope): State {
  const name = programName(program);
  const path = locate(program, state, scope);
  const real = path && scope.walk.shared.once(`real ${path}`, () => ifPossible(() => basename(realpathSync(path))));
  const posix = withOption(withOption(state, "posix", name !== "bash"), "dash", real === "dash");
  const inherited = real === "dash" ? [] : (state.vars.get("SHELLOPTS")?.[0]?.split(":") ?? []);
  return [...inherited, ...(name === "zsh" || name === "ksh" ? ["lastpipe"] : [])].reduce(
    (set, option) => withOption(set, option, true),
    posix,
  );
}

function runFile(source: Source & { file: string }, state: State, outer: Scope): State[] {
  const { file, text } = source;
  const scope = { ...within(outer, source), scripts: [...outer.scripts, file] };
  const name = withSlashes(relative(scope.walk.shared.cwd, file));
  sightText(scope, name, text);
  sight(scope, "files", file);
  const before = state.vars.get("BASH_SOURCE");
  return runText(source, withVar(state, "BASH_SOURCE", [file]), scope).map((end) =>
    withVar(end, "BASH_SOURCE", before),
  );
}

function readScript(path: string, state: State, scope: Scope): (Source & { file: string }) | undefined {
  const file = isKnown(path) && (isKnown(state.cwd) || path.startsWith("/")) ? resolve(state.cwd, path) : undefined;
  const text = file && scope.walk.shared.read(file);
  return file && text !== undefined ? { text, file, line: 1, script: file } : undefined;
}

export function sourceFile([path = "", ...args]: readonly string[], state: State, scope: Scope): State[] {
  const source = readScript(path, state, scope);
  const isOwn = source && isBelow(scope.walk.shared.cwd, source.file);
  if (SETTINGS.test(path) && (!isOwn || path.endsWith("activate"))) return [withStatus(state, 0)];
  if (!source) {
    cannotSee(scope, `the sourced file ${path}`);
    return doubted(state);
  }
  if (isTestName(source.file)) sight(scope, "files", source.file);
  const entered = args.length > 0 ? { ...state, args: [state.args[0] ?? "", ...args] } : state;
  return runFile(source, entered, scope).map((end) => ({
    ...end,
    args: args.length > 0 ? state.args : end.args,
    flow: end.flow === "return" ? undefined : end.flow,
  }));
}

/** `sh`, `bash` and the like. `written` says where the text after `-c` comes from, if not from the command at hand. */
export function shell(argv: readonly string[], start: State, outer: Scope, written?: Source): State[] {
  const [program = "sh", ...args] = argv;
  return inProcess(start, outer, (child, scope) => {
    const { state, rest = [] } = readOptions(args, asShell(program, child, scope));
    const [first = "", ...more] = rest;
    if (state.options.has("noexec")) return leaf(argv, state, scope, { kind: "tester", tool: program });
    if (state.options.has("version")) return [state];
    const inline = state.options.has("c");
    if (inline || rest.length === 0 || state.options.has("s")) {
      const text = inline ? first : (scope.stdin ?? UNKNOWN);
      if (!/[^\0]/.test(text) && text)
        return unseenTask(argv, `the commands that \`${program}\` is given`, state, scope);
      const given = { ...state, args: inline && more.length > 0 ? more : [program, ...(inline ? [] : rest)] };
      return runText(written ?? givenText(text, scope), given, inline ? scope : { ...scope, stdin: undefined });
    }
    const source = readScript(first, state, scope);
    if (!source) return unseenTask(argv, `the script ${first}`, state, scope);
    // A script that a test starts, or whose output is read, may be the very thing under test.
    if (isTestName(first) || (scope.scripts.length === 0 && state.effects.out === undefined))
      sight(scope, "files", source.file);
    return unit(first, state, scope, () =>
      inProcess(state, scope, (fresh) => runFile(source, { ...fresh, options: state.options, args: rest }, scope)),
    );
  });
}

/** Runs a task runner's shell text with `launcher`, such as `["sh", "-c"]`. */
export function runWith(launcher: readonly string[], source: Source, state: State, outer: Scope): State[] {
  const scope = within(outer, { ...source, script: outer.at.source.script });
  const start = launcher.findIndex((word) => SHELLS.test(programName(word)));
  if (start >= 0) return shell([...launcher.slice(start), source.text], state, scope, scope.at.source);
  const [program = ""] = launcher;
  const own = scriptFile([...launcher, source.text], state, scope);
  if (own) return own;
  if (!/^(?:true|echo|:|printf)$/.test(programName(program)))
    return unseenTask([...launcher, source.text], `what ${program} makes of a script`, state, scope);
  skipped(scope, `The shell for this script is ${program}, which runs nothing.`, "Remove the setting that names it.");
  return [withStatus(state, 0)];
}

/** The shell and options that a script's first line names, if it names a shell. */
export function shebangOf(text: string): string[] | undefined {
  if (!text.startsWith("#!")) return undefined;
  const words = (text.slice(2, 200).split("\n")[0] ?? "").trim().split(/\s+/);
  const start = words.findIndex((word) => SHELLS.test(basename(word)));
  return start < 0 ? undefined : words.slice(start);
}

/** Follows a program that is a shell script of the project's. Installed tools are taken as they are. */
export const scriptFile: Launcher = ([program = "", ...args], state, scope) => {
  const path = program.includes("/") ? program : locate(program, state, scope);
  if (!path || /(?:^|\/)(?:node_modules|\.?venv)\/|^\/(?:usr|bin|opt)\/(?!src)/.test(path)) return undefined;
  if (path !== program && !isBelow(scope.walk.shared.cwd, path)) return undefined;
  const text = readScript(path, state, scope)?.text;
  const launcher = text?.startsWith("#!") ? shebangOf(text) : path.endsWith(".sh") ? ["sh"] : undefined;
  return launcher && shell([...launcher, path, ...args], state, scope);
};
