// What must run before a command whose files are not in a fresh clone.
import { posix } from "node:path";
import type { Task } from "proofloop/sdk";
import { shellWord } from "../system/text.ts";
import type { Folder } from "./folder.ts";
import type { CallMeaning, Meaning } from "./meaning.ts";
import { namesTests } from "./names.ts";
import type { Call } from "./shell.ts";
import { emptySubmodules, FETCH_SUBMODULES } from "./submodules.ts";
import { isCopyable } from "./written.ts";

export interface Step {
  call: Call;
  meaning: CallMeaning;
}

/** Package managers put programs here, and the survey says when they have yet to run. */
const INSTALLED = /(^|\/)(vendor|node_modules|\.?v?env)\/\.?bin\//;
const GENERATOR = /^(make|cmake|meson|ninja|autoreconf)$/;
const STEP_LIMIT = 5;

export class SetUp {
  readonly #folder: Folder;
  readonly #submodules: string[];

  constructor(folder: Folder) {
    this.#folder = folder;
    const read = (text: string): string[] => emptySubmodules(text, (path) => folder.list(path).size === 0);
    this.#submodules = folder.read(".gitmodules", read) ?? [];
  }

  #inSubmodule(path: string): boolean {
    return this.#submodules.some((submodule) => `/${this.#folder.target(path)}`.includes(`/${submodule}/`));
  }

  /** The steps for a command that reaches into a submodule which it does not fetch itself. */
  submodules({ leaves }: Meaning): string[] {
    if (this.#submodules.length === 0 || leaves.some(({ words }) => words.join(" ").startsWith("git submodule")))
      return [];
    const reaches = leaves.some(({ words }) => words.some((word) => this.#inSubmodule(posix.normalize(word))));
    return reaches ? [FETCH_SUBMODULES] : [];
  }

  /** The steps before a task. One that only starts a program which is not there relies on the main task to build it. */
  beforeTask(meaning: Meaning, main: Task | undefined): string[] {
    const [only, ...more] = meaning.leaves;
    const [program = ""] = only?.words ?? [];
    const path = posix.join(only?.folder ?? "", program);
    const isAbsent = /^[\w.][\w.-]*\/[\w./-]+$/.test(program) && !INSTALLED.test(path) && !this.#folder.exists(path);
    const isBuilt = isAbsent && more.length === 0 && !this.#inSubmodule(path) && main && !namesTests(main.name);
    return isBuilt ? [main.aliases?.at(-1) ?? main.command] : this.submodules(meaning);
  }

  /** The steps before a written command, out of those that precede it. Undefined if its program is absent and none makes it. */
  before({ call, meaning }: Step, earlier: Step[]): string[] | undefined {
    const [program = ""] = meaning.words;
    const path = posix.join(call.folder, program);
    const isThere = !program.includes("/") || INSTALLED.test(path) || this.#folder.exists(path);
    if (isThere || this.#inSubmodule(path)) return [...this.submodules(meaning), ...this.#buildBeside(path, earlier)];
    const steps = earlier.filter((step) => this.#prepares(step));
    if (steps.length === 0 || steps.length > STEP_LIMIT || !steps.every((step) => isCopyable(step.call))) return;
    return [
      ...new Set([
        ...steps.flatMap((step) => this.submodules(step.meaning)),
        ...steps.map(({ call }) => this.#fromRoot(call)),
      ]),
    ];
  }

  /** A script such as `ci/test.sh` tests what `ci/build.sh` made, if the job ran that first. */
  #buildBeside(path: string, earlier: Step[]): string[] {
    const isBuild = ({
      call,
      meaning: {
        words: [program = ""],
      },
    }: Step): boolean => {
      const { dir, name } = posix.parse(posix.join(call.folder, program));
      return name === "build" && program.includes("/") && dir === posix.parse(path).dir && isCopyable(call);
    };
    const step = this.#folder.exists(path)
      ? earlier.findLast((each) => isBuild(each) && this.#prepares(each))
      : undefined;
    return step ? [this.#fromRoot(step.call)] : [];
  }

  #fromRoot({ folder, text }: Call): string {
    const [name, isThere] = [shellWord(folder), this.#folder.exists(folder)];
    return folder ? `(${isThere ? "" : `mkdir -p ${name} && `}cd ${name} && ${text})` : text;
  }

  /** A build, or one of the project's own scripts. */
  #prepares({ call, meaning: { words, kinds, hazard } }: Step): boolean {
    const [program = ""] = words;
    if (/^[./~]/.test(call.folder) || call.conditional || hazard || kinds.some((kind) => kind !== "build"))
      return false;
    if (/^sudo | install\b/.test(call.text)) return false;
    // A folder that is not there is a build's only if it says so. Others hold tools that CI has downloaded.
    if (!this.#folder.exists(call.folder) && !/build/i.test(call.folder)) return false;
    const path = posix.join(call.folder, program);
    if (program.includes("/")) return this.#folder.exists(path) || this.#inSubmodule(path);
    return kinds.length > 0 || GENERATOR.test(program);
  }
}
