import { type State, withOption } from "../state.ts";

const LETTERS: Record<string, string> = { e: "errexit", E: "errtrace", a: "allexport", n: "noexec", c: "c", s: "s" };

/** Reads options as `set` and a shell's command line do. `rest` is undefined if there is nothing but options. */
export function readOptions(args: readonly string[], start: State): { state: State; rest?: readonly string[] } {
  let state = start;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (arg === "--" || arg === "-") return { state, rest: args.slice(index + 1) };
    if (!/^[-+]/.test(arg)) return { state, rest: args.slice(index) };
    if (arg.startsWith("--")) state = withOption(state, arg.slice(2), true);
    else
      for (const letter of arg.slice(1)) {
        const name = letter.toLowerCase() === "o" ? args[++index] : LETTERS[letter];
        if (name) state = withOption(state, name, arg.startsWith("-"));
      }
  }
  return { state };
}
