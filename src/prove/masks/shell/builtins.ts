import { basename, resolve } from "node:path";
import { locate } from "../leaf.ts";
import { through } from "../paths.ts";
import { cannotSee, givenText, type Scope } from "../scope.ts";
import { sourceFile } from "../scripts.ts";
import {
  decide,
  isKnown,
  printed,
  type State,
  UNKNOWN,
  withEffects,
  withEntry,
  withOption,
  withStatus,
  withVar,
} from "../state.ts";
import { readOptions } from "./options.ts";
import { doubted, runText } from "./process.ts";
import { numberOf } from "./words.ts";

type Builtin = (args: readonly string[], state: State, scope: Scope) => State[];

const operands = (args: readonly string[]): string[] => args.filter((arg) => !arg.startsWith("-"));
const ok = (state: State): State[] => [withStatus(state, 0)];

const withoutFunction = (state: State, name: string): State => ({
  ...state,
  functions: withEntry(state.functions, name, undefined),
});

const leaving =
  (flow: "exit" | "return"): Builtin =>
  ([code], state) => {
    const status =
      code === undefined ? ((flow === "exit" ? state.trapped : undefined) ?? state.status) : numberOf(code);
    const ends =
      code && !isKnown(code) ? decide(state, undefined) : [withStatus(state, Number.isNaN(status) ? 2 : status & 255)];
    return ends.map((end) => ({ ...end, flow }));
  };

const jumping =
  (flow: "break" | "continue"): Builtin =>
  ([levels = "1"], state) => [{ ...state, status: 0, flow, levels: numberOf(levels) || 1 }];

const unknownInto: Builtin = (args, state, { round }) => {
  const names = args.filter((arg) => /^[A-Za-z_]\w*$/.test(arg));
  return ok(names.reduce((set, name) => withVar(set, name, [UNKNOWN + round]), state));
};

const cd: Builtin = (args, state) => {
  const [target = UNKNOWN] = args.includes("-") ? (state.vars.get("OLDPWD") ?? []) : operands(args);
  const cwd = isKnown(target) && isKnown(state.cwd) ? resolve(state.cwd, target) : `${UNKNOWN}${target}`;
  return ok({ ...withVar(state, "OLDPWD", [state.cwd]), cwd });
};

const lookUp: Builtin = (args, state, scope) => {
  const [name = UNKNOWN] = operands(args);
  const found = state.functions.has(name) || Object.hasOwn(BUILTINS, name) ? name : locate(name, state, scope);
  const sure = isKnown(name) && !scope.walk.survey && (found !== undefined || !state.effects.wrote);
  return decide(state, sure ? found !== undefined : undefined).map((end) =>
    end.status === 0 ? printed(end, `${isKnown(name) ? name : UNKNOWN}\n`) : end,
  );
};

const trap: Builtin = (args, state, scope) => {
  const [action = "-", ...signals] = args[0] === "--" ? args.slice(1) : args;
  const source = action === "-" || signals.length === 0 ? undefined : givenText(action, scope);
  const names = (signals.length > 0 ? signals : [action]).map((name) => (name === "0" ? "EXIT" : name.toUpperCase()));
  return ok({ ...state, traps: names.reduce((traps, name) => withEntry(traps, name, source), state.traps) });
};

const wait: Builtin = (args, start, { walk }) => {
  const jobs = [...start.jobs];
  if (args.includes("-n")) {
    // Taken to end in the order that they were started.
    const [job = "", status = 127] = jobs[0] ?? [];
    return [{ ...start, status, jobs: withEntry(start.jobs, job, undefined) }];
  }
  return through(operands(args), withStatus(start, 0), walk, (job, state) => {
    const status = job.startsWith("%")
      ? jobs.at(Number(job.slice(1)) - 1 || (job === "%1" ? 0 : -1))?.[1]
      : state.jobs.get(job);
    return status === undefined || !isKnown(job) ? decide(state, undefined) : [withStatus(state, status)];
  });
};

const evaluate: Builtin = (args, state, scope) => {
  const text = args.join(" ");
  if (/[^\0\s]/.test(text)) return runText(givenText(text, scope), state, scope);
  // Nearly always a tool's settings for the environment, as in `eval "$(rbenv init -)"`.
  if (!isKnown(text)) cannotSee(scope, "the text that `eval` is given");
  return state.effects.failure && !isKnown(text) ? doubted(state) : ok(state);
};

const BUILTINS: Record<string, Builtin> = {
  exit: leaving("exit"),
  return: leaving("return"),
  break: jumping("break"),
  continue: jumping("continue"),
  cd,
  trap,
  wait,
  eval: evaluate,
  ".": sourceFile,
  source: sourceFile,
  type: lookUp,
  hash: lookUp,
  which: lookUp,
  mapfile: unknownInto,
  readarray: unknownInto,
  read: (args, state, scope) =>
    unknownInto(args, state, scope).flatMap((end) => decide(end, scope.tested ? undefined : true)),
  getopts: (args, state, scope) =>
    state.args[1]?.startsWith("-")
      ? unknownInto(args.slice(1), state, scope).flatMap((end) => decide(end, undefined))
      : decide(withVar(state, "OPTIND", ["1"]), false),
  pushd: (args, state, scope) =>
    cd(args, withVar(state, "DIRSTACK", [state.cwd, ...(state.vars.get("DIRSTACK") ?? [])]), scope),
  popd: (_, state) => {
    const [cwd = state.cwd, ...rest] = state.vars.get("DIRSTACK") ?? [];
    return ok({ ...withVar(state, "DIRSTACK", rest), cwd });
  },
  set: (args, start) => {
    if (args[0] === UNKNOWN) return doubted(start);
    const { state, rest } = readOptions(args, start);
    return ok(rest ? { ...state, args: [state.args[0] ?? "", ...rest] } : state);
  },
  shopt: (args, state) =>
    /^-\w*[su]/m.test(args.join("\n"))
      ? ok(operands(args).reduce((set, name) => withOption(set, name, !/^-\w*u/m.test(args.join("\n"))), state))
      : decide(state, undefined),
  shift: ([count = "1"], state) =>
    numberOf(count) >= state.args.length
      ? decide(state, false)
      : ok({ ...state, args: state.args.toSpliced(1, numberOf(count) || 0) }),
  unset: (args, state) =>
    ok(
      operands(args).reduce(
        (set, name) => (args.includes("-f") ? withoutFunction(set, name) : withVar(set, name, [])),
        state,
      ),
    ),
  let: (args, state, scope) => runText(givenText(`((${args.join(",")}))`, scope), state, scope),
  builtin: (args, state, scope) => builtinOrProgram(args, state, scope),
  command: (args, state, scope) =>
    /^-p?[vV]$/.test(args[0] ?? "")
      ? lookUp(args, state, scope)
      : builtinOrProgram(args.slice(/^-[p-]$/.test(args[0] ?? "") ? 1 : 0), state, scope),
  exec: (args, state, scope) =>
    args.length === 0
      ? ok(state)
      : scope
          .program(args.slice(args[0] === "-a" ? 2 : args[0] === "--" ? 1 : 0), state, scope)
          .map((end) => ({ ...end, flow: "exit", traps: withEntry(end.traps, "EXIT", undefined) })),
};

export function builtinOrProgram(argv: readonly string[], state: State, scope: Scope): State[] {
  const [name = ":", ...args] = argv;
  if (name === "printf" && args[0] === "-v") return unknownInto(args.slice(1, 2), state, scope);
  // A signal to the shell itself, or to its group, ends it.
  if (
    basename(name) === "kill" &&
    state.effects.failure &&
    args.some((arg) => arg === "0" || arg.endsWith(`${UNKNOWN}$`))
  )
    return [withEffects(state, { doubt: true })];
  const builtin = Object.hasOwn(BUILTINS, name) ? BUILTINS[name] : undefined;
  return builtin ? builtin(args, state, scope) : scope.program(argv, state, scope);
}
