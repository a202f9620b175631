// Judges commands that reach no known tool, by their names and by where they stand.
import { posix } from "node:path";
import type { Mention } from "proofloop/sdk";
import { runnersOf } from "../host/runners.ts";
import type { Folder } from "./folder.ts";
import { kindByName, namesAll, namesNoCheck, namesTests } from "./names.ts";
import type { Step } from "./set-up.ts";
import type { Call } from "./shell.ts";

/** `maybe` counts only if a second source gives the same command. `faint` has only its step's name to go by. */
export type Guess = "likely" | "maybe" | "faint" | undefined;

export const INTERPRETER = /^(python[\d.]*|node|tsx|ruby|perl|lua|luajit|Rscript|julia|pwsh|fish|zsh|nvim|vim|emacs)$/;
/** These run only what the project defines, and a definition would have been found. Or they only handle text. */
const NO_RUNNER = /^(npm|pnpm|yarn|just|task|mise|composer|grep|find|sed|awk|diff|rg|xargs)$/;

/** A runner whose results are read has declared every call of it that runs tests. */
const isDescribed = (program: string): boolean =>
  !INTERPRETER.test(program) && runnersOf(program).some(({ results }) => results);

const RUNS_TESTS = /^(run(ning)? )?(the |all |unit )*(tests?|specs?|test suite)$/i;

const isOtherWork = (name: string): boolean =>
  namesNoCheck(name) || (kindByName(name) ?? "test") !== "test" || /^(all|default)$/.test(name);

/** The target `test` of a Makefile that was not read, or the first target of one in the folder of the tests. */
function makesTests(call: Call, args: string[], folder: Folder): boolean {
  const within = posix.join(call.folder, args.includes("-C") ? (args[args.indexOf("-C") + 1] ?? "") : "");
  const [target] = args.filter((word, at) => args[at - 1] !== "-C" && !/^(-|\d+$)|=/.test(word));
  const isTests = target === undefined ? /^tests?\/?$/.test(within) : /^(tests?|check)$/.test(target);
  return isTests && folder.exists(posix.join(within, "Makefile"));
}

export function guessTests({ call, meaning }: Step, { aboutTests, gates, title = "" }: Mention, folder: Folder): Guess {
  // A runner whose tasks cannot be read, as in `rake ci`.
  if (meaning.tool) return aboutTests && namesAll(meaning.words.at(-1) ?? "") ? "likely" : undefined;
  const inTestStep = aboutTests && (gates ? "likely" : "maybe");
  if (meaning.tasks) return (!meaning.tasks.some(({ name }) => isOtherWork(name)) && inTestStep) || undefined;

  const [program = "", ...rest] = meaning.words;
  const operands = rest.filter((word) => !word.startsWith("-"));
  const [first = ""] = operands;
  const has = (path: string): boolean => folder.exists(posix.join(call.folder, path));
  const isTest = (name: string): boolean => kindByName(name) === "test";
  if (NO_RUNNER.test(program) || isDescribed(program) || !/^[\w.][\w./-]*$/.test(program)) return;
  if (program === "make") return makesTests(call, rest, folder) ? "likely" : undefined;
  if (/ -m /.test(call.text) && !INTERPRETER.test(program) && isTest(program))
    return ["", "src/"].some((top) => has(top + program.split(".")[0])) ? "likely" : undefined;

  const script = INTERPRETER.test(program) ? (has(first) ? first : "") : program.includes("/") ? program : "";
  if (script && isTest(script)) return "likely";
  if (!aboutTests || (!script && !/^[a-z]/.test(program))) return;
  const isSubcommand = first === "test" && rest.every((word) => word === "test" || /^[-.]/.test(word));
  const inTests = rest.some((word) => /^(\.\/)?(tests?|spec)(\/|$)/.test(word)) && has(first.split("/")[0] ?? "");
  // A build tool that is started bare in the folder of the tests, as in `cd tests && scons`.
  const isTestsOwn = !script && rest.length === 0 && /^tests?$/.test(call.folder);
  if (isSubcommand || inTests || isTestsOwn || (script && first === "test")) return "likely";
  // A file that is handed to an interpreter may just be loaded, to see that it parses.
  if (script === program) return isOtherWork(posix.parse(script).name) ? undefined : inTestStep || undefined;
  if (operands.some(namesNoCheck)) return;
  if (rest.some(namesTests)) return inTestStep || undefined;
  return !script && gates && RUNS_TESTS.test(title) ? "faint" : undefined;
}
