import { forEachChild, type ParsedScript, type SyntaxNode } from "unbash";
import { MOST_OUTCOMES } from "../paths.ts";
import { givenText, type Scope, variable, within } from "../scope.ts";
import { lose, type State, UNKNOWN, withOption } from "../state.ts";
import { capturing, doubted, subshell } from "./process.ts";
import { Expander } from "./words.ts";

type Substitution = SyntaxNode & { script: ParsedScript | undefined };

function collect(node: SyntaxNode, state: State, scope: Scope, found: Substitution[]): void {
  if ("script" in node) return void found.push(node);
  const fallback = node.type === "ParameterExpansion" && /[-=]$/.test(node.operation?.operator ?? "");
  if (fallback && variable(node.parameter, state, scope)?.[0]) return;
  forEachChild(node, (child) => collect(child, state, scope, found));
}

function outputsOf({ script, type }: Substitution, state: State, outer: Scope): [State, string][] {
  if (!script || script.errors?.length) return doubted(state).map((end) => [end, UNKNOWN]);
  const posix = state.options.has("posix");
  const keepsErrexit = posix || type === "ProcessSubstitution" || state.options.has("inherit_errexit");
  const inner = script.source === undefined ? outer : within(outer, givenText(script.source, outer));
  const scope = { ...inner, writing: false, tested: outer.tested && !state.options.has("dash") };
  return capturing(state, (start) =>
    subshell(start, scope, (child) =>
      scope.node(script, keepsErrexit ? child : withOption(child, "errexit", false), scope),
    ),
  );
}

/** Runs the substitutions in `nodes`, and gives an expander for each way in which they can end. */
export function expanders(nodes: readonly SyntaxNode[], start: State, scope: Scope): Expander[] {
  const found: Substitution[] = [];
  for (const node of nodes) collect(node, start, scope, found);
  let outcomes = [{ state: start, outputs: new Map<SyntaxNode, string>(), status: undefined as number | undefined }];
  for (const part of found) {
    outcomes = outcomes.flatMap(({ state, outputs, status }) =>
      outputsOf(part, state, scope).map(([end, output]) => {
        const apart = part.type === "ProcessSubstitution";
        const jobs = apart ? new Map(end.jobs).set(UNKNOWN, end.status) : end.jobs;
        const after = { ...end, status: start.status, jobs };
        return {
          state: end.status === 0 ? after : lose(after, "substitution"),
          outputs: new Map(outputs).set(part, output.trimEnd()),
          status: apart ? status : end.status,
        };
      }),
    );
    scope.walk.spend(outcomes.length * (1 + found.length / 50));
    if (outcomes.length > MOST_OUTCOMES) scope.walk.partial = true;
    outcomes = outcomes.slice(0, MOST_OUTCOMES);
  }
  return outcomes.map(({ state, outputs, status }) => new Expander(state, scope, outputs, status));
}
