import type { SyntaxNode } from "unbash";
import { lineOf, type Place, type Source, type State, shown, UNKNOWN } from "./state.ts";
import type { ResolvedItem, Walk } from "./walk.ts";

/** What surrounds the command at hand. */
export interface Scope {
  /** The two entry points, handed down because shells start programs and programs start shells. */
  node(node: SyntaxNode, state: State, scope: Scope): State[];
  program(argv: readonly string[], state: State, scope: Scope): State[];
  walk: Walk;
  at: Place;
  /** Its status is tested, so errexit does not apply. */
  tested?: boolean;
  /** It is the condition of an `if` or a loop. */
  condition?: boolean;
  /** Its output goes to a file. */
  writing?: boolean;
  /** Standard output goes to a file. */
  held?: boolean;
  stdin?: string;
  /** The shell scripts that are running, outermost first. */
  scripts: readonly string[];
  depth: number;
  /** Tells apart the rounds of loops over unknown values. */
  round: string;
}

/** Runs a program that starts others. Undefined if, with these arguments, it starts none. */
export type Launcher = (argv: readonly string[], state: State, scope: Scope) => State[] | undefined;

export const within = (scope: Scope, source: Source): Scope => ({ ...scope, at: { source, pos: 0 } });

/** The scope of a line of a manifest, Makefile or the like. */
export const atLine = (scope: Scope, file: string, line: number): Scope =>
  within(scope, { text: "", file, line, flat: true, script: scope.at.source.script });

/** Text that the command at hand was given to run, as by `eval` or `sh -c`. */
export const givenText = (text: string, { at }: Scope): Source => ({
  ...at.source,
  text,
  line: lineOf(at),
  flat: true,
  expanded: at.source.expanded || at.source.text !== "",
});

/** Adds to the check's resolution. */
export function sight({ walk, at }: Scope, kind: ResolvedItem["kind"], text: string): void {
  if (walk.survey) walk.resolvedItems.push({ kind, text: shown(text), script: at.source.script });
}

export function cannotSee({ walk, at }: Scope, what: string): void {
  walk.unseen.push({ what: shown(what), at });
}

export function skipped({ walk, at }: Scope, message: string, repair: string): void {
  walk.skips.push({ message, repair, at });
}

const SET_BY_THE_SHELL =
  /^(?:RANDOM|SRANDOM|SECONDS|LINENO|PPID|E?UID|HOSTNAME|OSTYPE|MACHTYPE|HOSTTYPE|FUNCNAME|SHELLOPTS|OPTARG|OPTIND|REPLY|EPOCH\w+|BASH\w*|_)$/;

/** A variable's elements, or undefined if it is not set. */
export function variable(name: string, state: State, { walk }: Scope): readonly string[] | undefined {
  const own = state.vars.get(name);
  if (own) return own.length > 0 ? own : undefined;
  if (name === "PWD") return [state.cwd];
  if (name === "$") return [`${UNKNOWN}$`];
  if (SET_BY_THE_SHELL.test(name)) return [UNKNOWN];
  const inherited = Object.hasOwn(walk.shared.env, name) ? walk.shared.env[name] : undefined;
  return inherited === undefined ? undefined : [inherited];
}
