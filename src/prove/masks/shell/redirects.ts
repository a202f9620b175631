import { resolve } from "node:path";
import type { Redirection } from "unbash";
import type { Scope } from "../scope.ts";
import { isKnown, printed, type State, UNKNOWN, withEffects, withEntry } from "../state.ts";
import type { Expander } from "./words.ts";

/** Runs `body` with its input and output redirected. */
export function redirected(
  redirects: readonly Redirection[],
  words: Expander,
  outer: Scope,
  body: (state: State, scope: Scope) => State[],
): State[] {
  if (redirects.length === 0) return body(words.state, outer);
  const scope = { ...outer };
  let [{ files }, diverted, mixed] = [words.state.effects, false, false];
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") {
      scope.stdin = redirect.body.parts ? words.joined(redirect.body.parts) : redirect.body.text;
      continue;
    }
    const { operator, descriptor } = redirect;
    const target = redirect.target ? words.text(redirect.target) : UNKNOWN;
    const ofOutput = !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1);
    if (operator.startsWith("<")) scope.stdin = operator === "<<<" ? `${target}\n` : UNKNOWN;
    else if (ofOutput) diverted = true;
    else mixed ||= target === "1" && descriptor?.type === "FileDescriptor" && descriptor.value > 2;
    if (operator.startsWith("<") || target === "/dev/null" || (operator === ">&" && /^[12-]$/.test(target))) continue;
    scope.writing = true;
    scope.held ||= ofOutput;
    if (operator !== ">&" && isKnown(words.state.cwd + target))
      files = withEntry(files, resolve(words.state.cwd, target), true);
  }
  const { out } = words.state.effects;
  const ends = body(withEffects(words.state, { files, out: diverted ? undefined : out }), scope);
  return ends.map((end) => printed(diverted ? withEffects(end, { out }) : end, mixed ? UNKNOWN : ""));
}
