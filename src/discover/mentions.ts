import { posix } from "node:path";
import type { CheckKind, Mention, Source } from "proofloop/sdk";
import { shellWord } from "../system/text.ts";
import type { Folder } from "./folder.ts";
import { kindOf, type Leaf, type Reader } from "./meaning.ts";
import { namesTests } from "./names.ts";
import type { SetUp, Step } from "./set-up.ts";
import { type Call, callsIn } from "./shell.ts";
import { guessTests, INTERPRETER } from "./unknown.ts";
import { standsAlone } from "./written.ts";

/** One written command's say in the ranking. */
export interface Vote {
  /** The tool's key, the task's command, or failing both the command itself. */
  key: string;
  kind: CheckKind;
  /** Set if it can be proposed as it was written. */
  command?: string;
  /** What must run first in this checkout. */
  setUp?: string[];
  reaches: string[];
  leaves: Leaf[];
  source: Source;
  weight: number;
  /** CI runs it on every change. */
  gates?: boolean;
  /** It runs only some of the tests, as an example in a guide does. */
  narrow?: boolean;
  /** It counts only if a second source agrees. */
  unsure?: boolean;
  /** For tests that a generated build runs: the programs that ran before, one of which generated it. */
  generators?: string[];
}

export interface Context {
  reader: Reader;
  folder: Folder;
  setUp: SetUp;
}

const WEIGHTS = { likely: 0.9, maybe: 0.9, faint: 0.5 };
const EARLIER_LIMIT = 50;

const isClone = (call: Call, { script }: Mention, folder: Folder): boolean =>
  script.includes("git clone") &&
  !call.folder.includes("/") &&
  !/build/.test(call.folder) &&
  !folder.exists(call.folder);

function votesOf(step: Step, earlier: Step[], mention: Mention, { reader, folder, setUp }: Context): Vote[] {
  const { call, meaning } = step;
  if (meaning.hazard) return [];
  const reached = kindOf(meaning);
  const isUnclear = meaning.opaque
    ? (reached ?? "build") === "build"
    : reached === "lint" && meaning.words.length === 2 && meaning.tool;
  const guess = isUnclear ? guessTests(step, mention, folder) : undefined;
  const generated = !meaning.tasks && /^(make|ninja)$/.test(meaning.words[0] ?? "") && meaning.words.some(namesTests);
  const kind = guess || generated ? "test" : reached;
  if (!kind) return [];

  const { file, line } = mention.source;
  const isPart = meaning.narrow || (call.folder && folder.exists(call.folder) && !/^(tests?|spec)$/.test(call.folder));
  const vote = {
    kind,
    source: line ? { file, line: line + call.offset } : { file },
    weight: (mention.confidence ?? 0.5) * (guess ? WEIGHTS[guess] : 1) * (isPart ? 0.5 : 1),
    gates: mention.gates,
    narrow: meaning.narrow,
    unsure: guess === "maybe",
    leaves: meaning.leaves,
  };
  if (meaning.tasks) {
    return meaning.tasks.map((task) => ({
      ...vote,
      key: task.command,
      reaches: reader.task(task).reaches,
      // People start these to build, whatever else they do.
      ...(/^(all|default|build)$/.test(task.name) && kind !== "build" && { weight: vote.weight / 2 }),
      ...(guess && task.confidence !== 0 && { command: task.command, setUp: setUp.submodules(meaning) }),
    }));
  }
  const text = (call.folder ? `cd ${shellWord(call.folder)} && ` : "") + call.text.replace(/^(exec|time) (?!-)/, "");
  // A program in a build's folder is set up with that folder.
  const isBuilt = meaning.words[0]?.includes("/") && !folder.exists(call.folder);
  const steps =
    (guess || reached) && standsAlone(isBuilt ? { ...call, folder: "" } : call, meaning, folder)
      ? setUp.before(step, earlier)
      : undefined;
  return [
    {
      ...vote,
      key: meaning.tool?.key ?? meaning.words[0]?.replace(INTERPRETER, () => text).replace(/^\.\//, "") ?? text,
      reaches: meaning.reaches,
      ...(steps && { command: text, setUp: steps }),
      ...(generated && { generators: earlier.map((each) => each.meaning.words[0] ?? "") }),
    },
  ];
}

/** Gives the checks in each piece of shell that one detector found, and remembers what each CI job has run so far. */
export function mentionReader(context: Context): (mention: Mention) => Vote[] {
  const jobs = new Map<string, Step[]>();
  return (mention) => {
    const job = `${mention.source.file} ${mention.job}`;
    const earlier = (mention.job !== undefined && jobs.get(job)) || [];
    jobs.set(job, earlier);
    const start = posix.join(mention.folder ?? "", ".").replace(/^\.$/, "");
    const calls = callsIn(mention.script, start);
    const comparison = calls.findLastIndex(({ text }) => /^git diff .*--(exit-code|quiet)/.test(text));
    return calls.flatMap((written, index) => {
      // A guide starts by entering the clone, and CI may do so by a variable.
      const isRoot = /\$/.test(written.folder) || isClone(written, mention, context.folder);
      const call = isRoot ? { ...written, folder: "" } : written;
      const step = { call, meaning: context.reader.call(call.words, call.folder) };
      const votes = votesOf(step, earlier, mention, context);
      if (earlier.push(step) > EARLIER_LIMIT) earlier.shift();
      // An unknown script whose output is compared afterwards may only write it, and cannot fail by itself.
      return index < comparison && step.meaning.opaque && !step.meaning.tasks ? [] : votes;
    });
  };
}
