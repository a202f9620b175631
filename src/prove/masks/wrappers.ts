// Programs that start another and, mostly, hand on its status.
import { resolve } from "node:path";
import { startedBy } from "../runner-calls.ts";
import { hasOption, optionOf, readArguments, settingOf } from "./arguments.ts";
import type { Launcher, Scope } from "./scope.ts";
import { shell } from "./scripts.ts";
import { inProcess } from "./shell/process.ts";
import { lose, type State, UNKNOWN, withExport, withStatus } from "./state.ts";
import { programName } from "./tools.ts";

/** For each: its options that take a value, then the operands before the command, as patterns. */
const PLAIN: Record<string, [string, ...RegExp[]]> = {
  timeout: ["-s --signal -k --kill-after", /./],
  gtimeout: ["-s --signal -k --kill-after", /./],
  flock: ["-w --timeout -E", /./],
  taskset: ["", /./],
  nice: ["-n"],
  ionice: ["-c -n"],
  nohup: [""],
  time: ["-f -o"],
  stdbuf: ["-i -o -e"],
  unbuffer: [""],
  chronic: [""],
  caffeinate: [""],
  busybox: [""],
  sudo: ["-u -g"],
  "xvfb-run": ["-s -n -f -e"],
};

/** Drops the status, for the reason given. */
export const dropping = (ends: State[], detail: string): State[] =>
  ends.map((end) => (end.status === 0 ? end : withStatus(lose(end, "wrapper", detail), 0)));

/** Starts a command that may be led by `NAME=value` words. */
function start(words: readonly string[], state: State, outer: Scope): State[] | undefined {
  const first = words.findIndex((word) => !settingOf(word));
  if (first < 0) return undefined;
  const settings = words.slice(0, first).map((word) => settingOf(word) ?? ["", ""]);
  return inProcess(state, outer, (child, scope) => {
    const set = settings.reduce((all, [name = "", value = ""]) => withExport(all, name, value), child);
    return scope.program(words.slice(first), set, { ...scope, tested: outer.tested });
  });
}

const plain: Launcher = ([program = "", ...args], state, scope) => {
  const name = programName(program);
  const [valued = "", ...before] = PLAIN[name] ?? [];
  const { operands } = readArguments(args, valued, before.length + 1);
  if (!before.every((pattern, index) => pattern.test(operands[index] ?? ""))) return undefined;
  if (name === "flock" && args.includes("-c")) return shell(["sh", ...args.slice(args.indexOf("-c"))], state, scope);
  return start(operands.slice(before.length), state, scope);
};

/** Any tool whose runner says what it starts. */
export const declared: Launcher = ([program = "", ...args], state, scope) => {
  const { words, interpreter } = startedBy([programName(program), ...args]) ?? {};
  return words && start(interpreter ? [interpreter, ...words] : words, state, scope);
};

const env: Launcher = ([, ...args], state, scope) => {
  const given = readArguments(args[0] === "-" ? args.slice(1) : args, "-u --unset -C --chdir -S --split-string");
  const split = optionOf(given, "-S --split-string")?.split(/\s+/) ?? [];
  const cwd = resolve(state.cwd, optionOf(given, "-C --chdir") ?? "");
  return start([...split, ...given.operands], { ...state, cwd }, scope)?.map((end) => ({ ...end, cwd: state.cwd }));
};

const xargs: Launcher = ([, ...args], state, scope) => {
  const given = readArguments(args, "-n -P -I -L -d -s -a -E --max-args --max-procs");
  const mark = optionOf(given, "-I");
  if (given.operands.length === 0) return undefined;
  const words = mark ? given.operands.map((word) => word.replaceAll(mark, UNKNOWN)) : [...given.operands, UNKNOWN];
  return start(words, state, { ...scope, stdin: undefined })?.map((end) => withStatus(end, end.status && 123));
};

const find: Launcher = (argv, state, scope) => {
  const from = argv.findIndex((arg) => /^-exec(?:dir)?$/.test(arg));
  const to = argv.findIndex((arg, index) => index > from && (arg === ";" || arg === "+"));
  const words = argv.slice(from + 1, to).map((word) => word.replaceAll("{}", UNKNOWN));
  const ends = from > 0 && to > 0 ? start(words, state, scope) : undefined;
  return ends && argv[to] === ";" ? dropping(ends, "`find -exec … ;` (with `+` it would not)") : ends;
};

const setsid: Launcher = ([, ...args], state, scope) => {
  const given = readArguments(args, "");
  const ends = start(given.operands, state, scope);
  return ends && hasOption(given, "-f --fork") && !hasOption(given, "-w --wait")
    ? dropping(ends, "`setsid --fork`")
    : ends;
};

const script: Launcher = ([, ...args], state, scope) => {
  const index = args.findIndex((arg) => /^(?:-[a-z]*c|--command)$/.test(arg));
  if (index < 0) return undefined;
  const ends = shell(["sh", "-c", args[index + 1] ?? ""], state, scope);
  return args.some((arg) => /^(?:-[a-z]*e[a-z]*|--return)$/.test(arg)) ? ends : dropping(ends, "`script` without `-e`");
};

export const WRAPPERS: Record<string, Launcher> = {
  ...Object.fromEntries(Object.keys(PLAIN).map((name) => [name, plain])),
  env,
  "cross-env": env,
  corepack: ([, ...args], state, scope) =>
    /^(?:npm|pnpm|yarn)/.test(args[0] ?? "") ? start(args, state, scope) : undefined,
  "cross-env-shell": ([, ...args], state, scope) => shell(["sh", "-c", args.join(" ")], state, scope),
  xargs,
  find,
  setsid,
  script,
};
