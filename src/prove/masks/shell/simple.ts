// A simple command: assignments, then a function, a builtin or a program.
import type { Command } from "unbash";
import { oneLine } from "../../../system/text.ts";
import { type Scope, sight, within } from "../scope.ts";
import { lose, type State, withEffects, withEntry, withStatus, withVar } from "../state.ts";
import { builtinOrProgram } from "./builtins.ts";
import { inBackground } from "./lists.ts";
import { doubted, tooDeep } from "./process.ts";
import { redirected } from "./redirects.ts";
import { expanders } from "./substitutions.ts";
import { assign, DECLARATIONS, declare } from "./variables.ts";
import type { Expander } from "./words.ts";

/** Sets PIPESTATUS, as every command does. */
export const finished = (state: State): State =>
  state.vars.get("PIPESTATUS")?.join() === String(state.status)
    ? state
    : withVar(state, "PIPESTATUS", [String(state.status)]);

function call(argv: readonly string[], state: State, outer: Scope): State[] {
  const [name = "", ...args] = argv;
  const defined = state.functions.get(name);
  if (!defined) return builtinOrProgram(argv, state, outer);
  const scope = { ...within(outer, defined.source), depth: outer.depth + 1 };
  if (tooDeep(scope)) return doubted(state);
  const suspended = state.options.has("errtrace") ? undefined : state.traps.get("ERR");
  const traps = suspended ? withEntry(state.traps, "ERR", undefined) : state.traps;
  const entered = { ...state, args: [state.args[0] ?? "", ...args], hidden: new Map(), traps };
  return scope.node(defined.node.body, entered, scope).map((end) => {
    if (end.flow === "exit") return end;
    return {
      ...[...(end.hidden ?? [])].reduce((restored, [local, values]) => withVar(restored, local, values), end),
      args: state.args,
      hidden: state.hidden,
      flow: undefined,
      traps: suspended && !end.traps.has("ERR") ? withEntry(end.traps, "ERR", suspended) : end.traps,
    };
  });
}

function run(node: Command, words: Expander, outer: Scope): State[] {
  const assignments = node.prefix.filter((part) => part.type === "Assignment");
  if (node.name && DECLARATIONS.has(node.name.value)) return [declare(node.name.value, node.args, words, outer)];
  const written = node.name ? [node.name, ...node.args] : [];
  const argv = written.flatMap((word) => (word.type === "Word" ? words.fields(word) : word.text));
  const before = words.state;
  for (const assignment of assignments) assign(assignment, words, outer, argv.length > 0);
  if (words.state.flow) return [words.state];
  return redirected(node.redirects, words, outer, (state, scope) => {
    if (argv.length === 0) return [withStatus(state, words.status ?? 0)];
    return call(argv, state, scope).map((end) =>
      assignments.reduce(
        (restored, { name }) => ({ ...withVar(restored, name, before.vars.get(name)), exported: before.exported }),
        end,
      ),
    );
  });
}

export function simpleCommand(node: Command, start: State, scope: Scope): State[] {
  const text = (): string => oneLine(scope.at.source.text.slice(node.pos, node.end), 100);
  if (node.name && scope.walk.survey && !scope.at.source.expanded && !start.functions.has(node.name.value))
    sight(scope, "commands", [node.name, ...node.args].map((word) => word.text).join(" "));
  const whole = (state: State): State[] => expanders([node], state, scope).flatMap((words) => run(node, words, scope));
  // To dash, `a &> log` is `a &` and then `> log`.
  if (start.options.has("dash") && node.redirects.some(({ operator }) => operator.startsWith("&>")))
    return inBackground(start, scope, (child) =>
      whole(child).map((end) =>
        end.status === 0 ? end : lose(end, "wrapper", "`&>`, which `sh` reads as `&` and `>`"),
      ),
    );
  return whole(start).map((end) => {
    const { failure } = end.effects;
    if (
      start.effects.failure ||
      !failure ||
      end.status === 0 ||
      (end.flow && start.functions.has(node.name?.value ?? ""))
    )
      return end;
    return withEffects(end, { failure: { command: node.name ? text() : failure.command, at: scope.at } });
  });
}
