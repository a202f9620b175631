// npm-run-all and concurrently, which run several package scripts or commands.
import { optionOf, readArguments } from "../arguments.ts";
import { through, untilFailure } from "../paths.ts";
import type { Launcher, Scope } from "../scope.ts";
import { shell } from "../scripts.ts";
import { matches } from "../shell/patterns.ts";
import { type State, withStatus } from "../state.ts";
import { dropping } from "../wrappers.ts";
import { packageAt } from "./manifests.ts";

function scriptsLike(pattern: string, { cwd }: State, scope: Scope): string[] {
  if (!pattern.includes("*")) return [pattern];
  return Object.keys(packageAt(cwd, scope)?.scripts ?? {}).filter((name) => matches(pattern, name));
}

export const runAll: Launcher = ([, ...args], state, scope) => {
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const names = readArguments(own, "--max-parallel --npm-path", Infinity).operands.flatMap((operand) => {
    const [pattern = ""] = operand.split(" ");
    const depth = (name: string): number => name.split(":").length;
    return scriptsLike(pattern, state, scope).filter(
      (name) => pattern.includes("**") || depth(name) === depth(pattern),
    );
  });
  if (names.length === 0) return undefined;
  return untilFailure(names, state, scope.walk, (name, from) => scope.program(["npm", "run", name], from, scope));
};

export const concurrently: Launcher = ([, ...args], state, scope) => {
  const valued = "-n --names -c --prefix-colors -s --success -p --prefix -m --max-processes --restart-tries --hide";
  const given = readArguments(args, valued, Infinity);
  const commands = given.operands.flatMap((command) => {
    const [, manager, pattern] = /^(npm|pnpm|yarn|bun):(.+)/.exec(command) ?? [];
    return pattern ? scriptsLike(pattern, state, scope).map((name) => `${manager} run ${name}`) : command;
  });
  const success = optionOf(given, "-s --success") ?? "all";
  // With --kill-others, the first to end is the check and the rest are its servers.
  const raced = success !== "all" && commands.length > 1 && !args.some((arg) => /^(?:-k|--kill-others)/.test(arg));
  const step = (command: string, from: State): State[] =>
    shell(["sh", "-c", command], from, scope).map((end) => withStatus(end, end.status || from.status));
  const ends = through(commands, withStatus(state, 0), scope.walk, step);
  return raced && /^(?:first|last)$/.test(success) ? dropping(ends, `\`--success ${success}\``) : ends;
};
