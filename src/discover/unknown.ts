// Judges commands that reach no known tool, by their names and by where they stand.
import { posix } from "node:path";
import type { Mention } from "proofloop/sdk";
import type { Folder } from "./folder.ts";
import { kindByName, namesNoCheck, namesTests } from "./names.ts";
import type { Step } from "./set-up.ts";

/** `maybe` counts only if a second source gives the same command. */
export type Guess = "likely" | "maybe" | undefined;

export const INTERPRETER = /^(python[\d.]*|node|tsx|ruby|perl|lua|luajit|Rscript|julia|pwsh|fish|zsh|nvim|vim|emacs)$/;
/** These run only what the project defines, and a definition would have been found. Or they only handle text. */
const NO_RUNNER = /^(npm|pnpm|yarn|bun|just|task|mise|composer|cargo|go|grep|find|sed|awk|diff|rg|xargs)$/;

const isOtherWork = (name: string): boolean =>
  namesNoCheck(name) || (kindByName(name) ?? "test") !== "test" || /^(all|default)$/.test(name);

export function guessTests({ call, meaning }: Step, { aboutTests, gates }: Mention, folder: Folder): Guess {
  const inTestStep = aboutTests && (gates ? "likely" : "maybe");
  if (meaning.tasks) return (!meaning.tasks.some(({ name }) => isOtherWork(name)) && inTestStep) || undefined;

  const [program = "", ...rest] = meaning.words;
  const operands = rest.filter((word) => !word.startsWith("-"));
  const [first = ""] = operands;
  const has = (path: string): boolean => folder.exists(posix.join(call.folder, path));
  const isTest = (name: string): boolean => kindByName(name) === "test";
  if (NO_RUNNER.test(program) || !/^[\w.][\w./-]*$/.test(program)) return;
  if (program === "make")
    return /^(tests?|check)$/.test(first) && has("Makefile") && !rest.includes("-C") ? "likely" : undefined;
  if (/ -m /.test(call.text) && !INTERPRETER.test(program) && isTest(program))
    return ["", "src/"].some((top) => has(top + program.split(".")[0])) ? "likely" : undefined;

  const script = INTERPRETER.test(program) ? (has(first) ? first : "") : program.includes("/") ? program : "";
  if (script && isTest(script)) return "likely";
  if (!aboutTests || (!script && !/^[a-z]/.test(program))) return;
  const isSubcommand = first === "test" && rest.every((word) => word === "test" || /^[-.]/.test(word));
  const inTests = rest.some((word) => /^(\.\/)?(tests?|spec)\//.test(word)) && has(first.split("/")[0] ?? "");
  if (isSubcommand || inTests || (script && first === "test")) return "likely";
  if (script) return isOtherWork(posix.parse(script).name) ? undefined : inTestStep || undefined;
  return rest.some(namesTests) && !operands.some(namesNoCheck) ? inTestStep || undefined : undefined;
}
