import { posix } from "node:path";
import type { CheckKind, Mention, Source } from "proofloop/sdk";
import { which } from "../system/processes/which.ts";
import { shellWord } from "../system/text.ts";
import type { Folder } from "./folder.ts";
import { firstMatching } from "./glob.ts";
import { type CallMeaning, kindOf, type Reader } from "./meaning.ts";
import { kindByName } from "./names.ts";
import { type Call, callsIn } from "./shell.ts";

/** One written command's say in the ranking. */
export interface Vote {
  /** The tool's key, the task's command, or failing both the command itself. */
  key: string;
  kind: CheckKind;
  /** Set if it can be proposed as it was written. */
  command?: string;
  reaches: string[];
  source: Source;
  weight: number;
}

const INTERPRETER = /^(python[\d.]*|node|tsx|ruby|perl|lua|luajit|Rscript|julia|pwsh|fish|nvim|vim|emacs)$/;
/** These run only what the project defines, and a definition would have been found. */
const RUNNER = /^(npm|pnpm|yarn|bun|just|task|mise|composer|deno|docker|podman|cargo|go|grep|find|sed|awk|diff|rg)$/;
const SECRET = /(token|secret|passw\w*|key|auth|credentials?)[= ]|:\/\/[^/\s]*@/i;
/** Root's, Windows' own, an example with a gap, or a runner that watches when it has a terminal. */
const NOT_AS_WRITTEN = /\n|^(sudo|py) |\.(ps1|bat|cmd|exe)\b|\[\w| \.\.\.$|\bvitest(?!.* (--)?run\b)/;
const NOT_THE_PROJECT = /(^|\/)(examples?|samples?|demos?|bench\w*|fuzz|fixtures?|templates?)(\/|$)/;

/** Whether the files that a command names are there. An example's are not. */
function pathsExist({ folder: within }: Call, words: string[], folder: Folder): boolean {
  const paths = words.filter(
    (word, at) => /^(?!\.\/\.\.\.)[\w.][\w./*-]*$/.test(word) && (at > 0 || !/bin\//.test(word)),
  );
  return paths
    .filter((word) => /\/|\.(py|sh|[jt]s|rb|md|ya?ml)$/.test(word) && !word.endsWith("..."))
    .map((word) => posix.join(within, word))
    .every((path) => folder.exists(path) || firstMatching(folder, [path]));
}

/** A path in a guide is mostly just a path. It is a command if it can be started, or is handed to an interpreter. */
function isRunnable(call: Call, path: string, folder: Folder): boolean {
  const file = posix.join(call.folder, path);
  return folder.exists(file) && (call.words[0] !== path || which(`./${file}`, folder.root) !== undefined);
}

/** Whether a program that is not known looks like it runs this project's tests. */
function seemsToTest(call: Call, { words }: CallMeaning, { aboutTests }: Mention, folder: Folder): boolean {
  const [program = "", ...rest] = words;
  const [first = ""] = rest.filter((word) => !word.startsWith("-"));
  const has = (path: string): boolean => folder.exists(posix.join(call.folder, path));
  const isTest = (name: string): boolean => kindByName(name) === "test";
  if (RUNNER.test(program) || !/^[\w./-]+$/.test(program)) return false;
  if (program === "make") return /^(tests?|check)$/.test(first) && has("Makefile") && !rest.includes("-C");
  if (INTERPRETER.test(program)) return isTest(first) && has(first);
  if (/ -m /.test(call.text)) return isTest(program) && ["", "src/"].some((top) => has(top + program.split(".")[0]));
  if (program.includes("/"))
    return isRunnable(call, program, folder) && (isTest(program) || (first === "test" && Boolean(aboutTests)));
  const inTests = rest.some((word) => /^(\.\/)?(tests?|spec)\//.test(word));
  const isSubcommand = first === "test" && rest.every((word) => word === "test" || /^[-.]/.test(word));
  return Boolean(aboutTests) && /^[a-z]/.test(program) && (isSubcommand || (inTests && has(first.split("/")[0] ?? "")));
}

function standsAlone(call: Call, { tool, narrow, words }: CallMeaning, folder: Folder): boolean {
  const needs = tool?.needs?.map((glob) => posix.join(call.folder, glob));
  return (
    call.literal &&
    !narrow &&
    call.text.length <= 300 &&
    !NOT_AS_WRITTEN.test(call.text) &&
    (Boolean(tool) || !words[0]?.includes("/") || isRunnable(call, words[0], folder)) &&
    (words.length > 1 || !tool || needs !== undefined) &&
    !SECRET.test(call.text) &&
    folder.exists(call.folder) &&
    !NOT_THE_PROJECT.test(call.folder) &&
    (!needs || firstMatching(folder, needs) !== undefined) &&
    pathsExist(call, words, folder)
  );
}

/** The checks in a piece of shell that somebody wrote down. */
export function votesOf(mention: Mention, reader: Reader, folder: Folder): Vote[] {
  const start = posix.join(mention.folder ?? "", ".").replace(/^\.$/, "");
  return callsIn(mention.script, start).flatMap((written): Vote[] => {
    // A guide starts by entering the clone, and CI may do so by a variable.
    const call = /\$/.test(written.folder) || isClone(written, mention, folder) ? { ...written, folder: "" } : written;
    const meaning = reader.call(call.words, call.folder);
    const known = kindOf(meaning);
    const kind = known ?? (meaning.opaque && !meaning.tasks && seemsToTest(call, meaning, mention, folder) && "test");
    if (!kind || meaning.hazard) return [];
    const { file, line } = mention.source;
    const source = line ? { file, line: line + call.offset } : { file };
    const weight = (mention.confidence ?? 0.5) * (known ? 1 : 0.8) * (meaning.narrow || call.folder ? 0.5 : 1);
    if (meaning.tasks) {
      return meaning.tasks.map((task) => ({
        key: task.command,
        kind,
        reaches: reader.task(task).reaches,
        source,
        // People start these to build, whatever else they do.
        weight: /^(all|default|build)$/.test(task.name) && kind !== "build" ? weight / 2 : weight,
      }));
    }
    const text = call.folder ? `cd ${shellWord(call.folder)} && ${call.text}` : call.text;
    const key = meaning.tool?.key ?? meaning.words[0]?.replace(INTERPRETER, text).replace(/^\.\//, "") ?? text;
    return [
      {
        key,
        kind,
        reaches: meaning.reaches,
        source,
        weight,
        ...(standsAlone(call, meaning, folder) && { command: text }),
      },
    ];
  });
}

const isClone = (call: Call, { script }: Mention, folder: Folder): boolean =>
  script.includes("git clone") &&
  !call.folder.includes("/") &&
  !/build/.test(call.folder) &&
  !folder.exists(call.folder);
