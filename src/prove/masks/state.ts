import type { Function as FunctionNode } from "unbash";

/** Stands, inside a string, for text that only running the check would tell. */
export const UNKNOWN = "\0";
export const isKnown = (text: string): boolean => !text.includes(UNKNOWN);
export const shown = (text: string): string => text.replace(/\0+/g, "…");

/** Shell text, and where it was written. */
export interface Source {
  text: string;
  file?: string;
  /** The line that `text` starts on. */
  line: number;
  /** The text was decoded or assembled, so its line breaks are not the file's. */
  flat?: boolean;
  /** Variables were filled in, so the text may vary while the check stays the same. */
  expanded?: boolean;
  /** The shell script that it is part of. */
  script?: string;
}

export interface Place {
  source: Source;
  pos: number;
}

export const lineOf = ({ source, pos }: Place): number =>
  source.flat ? source.line : source.line + source.text.slice(0, pos).split("\n").length - 1;

export type Loss =
  | "sequence"
  | "exempt"
  | "pipe"
  | "or"
  | "condition"
  | "negation"
  | "background"
  | "substitution"
  | "loop"
  | "trap"
  | "ignored"
  | "flag"
  | "wrapper";

/** The supposed failure, at the outermost command that still reported it. */
export interface Failure {
  command: string;
  at: Place;
  loss?: Loss;
  /** The setting or option that drops it. */
  detail?: string;
}

/** What outlives a process. */
export interface SideEffects {
  failure?: Failure;
  /** How many branches this path took without knowing their condition. */
  guesses: number;
  /** Something unseen may have changed the outcome. */
  doubt?: boolean;
  /** The failure left a trace outside the shell, which a later command may read. */
  leaked?: boolean;
  /** A program ran that may have written any file. */
  wrote?: boolean;
  /** Whether each file that the check made or removed now exists. */
  files: ReadonlyMap<string, boolean>;
  /** The output so far, where something reads it. */
  out?: string;
}

/** One path through a check. States are never changed in place. */
export interface State {
  status: number;
  flow?: "exit" | "return" | "break" | "continue";
  /** How many loops a `break` or `continue` has yet to leave. */
  levels?: number;
  cwd: string;
  /** `$0`, then the positional parameters. */
  args: readonly string[];
  vars: ReadonlyMap<string, readonly string[]>;
  /** The exported variables, each with the value that it had on entering this process. */
  exported: ReadonlyMap<string, readonly string[]>;
  /** What the running function's local variables hide. */
  hidden?: ReadonlyMap<string, readonly string[] | undefined>;
  functions: ReadonlyMap<string, { node: FunctionNode; source: Source }>;
  options: ReadonlyMap<string, boolean>;
  traps: ReadonlyMap<string, Source>;
  jobs: ReadonlyMap<string, number>;
  /** In a trap, the status that a bare `exit` gives. */
  trapped?: number;
  effects: SideEffects;
}

export const NONE: ReadonlyMap<string, never> = new Map<string, never>();

export function withEntry<T>(map: ReadonlyMap<string, T>, key: string, value: T | undefined): ReadonlyMap<string, T> {
  const copy = new Map(map);
  if (value === undefined) copy.delete(key);
  else copy.set(key, value);
  return copy;
}

export const initialState = (cwd: string): State => ({
  status: 0,
  cwd,
  args: ["sh"],
  vars: NONE,
  exported: NONE,
  functions: NONE,
  options: NONE,
  traps: NONE,
  jobs: NONE,
  effects: { guesses: 0, files: NONE },
});

const LONGEST_VALUE = 100_000;

export function withVar(state: State, name: string, values: readonly string[] | undefined): State {
  const size = values?.reduce((sum, value) => sum + value.length + 1, 0) ?? 0;
  return { ...state, vars: withEntry(state.vars, name, size > LONGEST_VALUE ? [UNKNOWN] : values) };
}

export const withExport = (state: State, name: string, value: string): State => ({
  ...withVar(state, name, [value]),
  exported: withEntry(state.exported, name, [value]),
});

export const withOption = (state: State, name: string, on: boolean): State => ({
  ...state,
  options: withEntry(state.options, name, on || undefined),
});

export const withStatus = (state: State, status: number): State => ({ ...state, status });
export const withEffects = (state: State, change: Partial<SideEffects>): State => ({
  ...state,
  effects: { ...state.effects, ...change },
});

export function printed(state: State, text: string): State {
  const { out } = state.effects;
  if (out === undefined || !text) return state;
  return withEffects(state, { out: isKnown(out + text) && out.length < LONGEST_VALUE ? out + text : UNKNOWN });
}

/** Succeeds or fails as `answer` says, and takes both paths if it is not known. */
export function decide(state: State, answer: boolean | undefined): State[] {
  if (answer !== undefined) return [withStatus(state, answer ? 0 : 1)];
  const guessed = withEffects(state, { guesses: state.effects.guesses + 1 });
  return [withStatus(guessed, 0), withStatus(guessed, 1)];
}

/** Notes what passed over a failing status, unless something did before. */
export function lose(state: State, loss: Loss, detail?: string): State {
  const { failure } = state.effects;
  return failure && !failure.loss ? withEffects(state, { failure: { ...failure, loss, detail } }) : state;
}
