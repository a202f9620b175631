import { posix } from "node:path";
import type { CheckKind, Task } from "proofloop/sdk";
import type { Folder } from "./folder.ts";
import { isHazard, isInert, isNarrow } from "./hazards.ts";
import { kindByName, namesAll, namesNoCheck } from "./names.ts";
import { callsIn } from "./shell.ts";
import type { Tasks } from "./tasks.ts";
import { knownTool, type Tool } from "./tools.ts";
import { inlineScript, programName, unwrapped } from "./wrappers.ts";

/** A program that a command starts in the end, or a task that it names. */
export interface Leaf {
  /** The tool's key, the task's command, or the program. */
  key: string;
  words: string[];
  folder: string;
  /** It is a known test runner. */
  tests?: boolean;
  narrow?: boolean;
}

/** What a command does, followed through the project's tasks and scripts. */
export interface Meaning {
  kinds: CheckKind[];
  /** The keys of the tools, and the commands of the tasks, that it reaches. */
  reaches: string[];
  leaves: Leaf[];
  hazard?: boolean;
  /** It runs something that could not be followed. */
  opaque?: boolean;
}

/** A single command's meaning, with what it starts directly. */
export interface CallMeaning extends Meaning {
  tasks?: Task[];
  tool?: Tool;
  narrow?: boolean;
  /** The command without its wrappers. */
  words: string[];
}

const NOTHING: Meaning = { kinds: [], reaches: [], leaves: [] };
const OPAQUE: Meaning = { ...NOTHING, opaque: true };
const LINTS: Meaning = { ...NOTHING, kinds: ["lint"] };
const DEPTH_LIMIT = 30;
const LINE_LIMIT = 2000;

const joined = (meanings: Meaning[]): Meaning => ({
  kinds: [...new Set(meanings.flatMap(({ kinds }) => kinds))],
  reaches: [...new Set(meanings.flatMap(({ reaches }) => reaches))].slice(0, 200),
  leaves: [...new Set(meanings.flatMap(({ leaves }) => leaves))].slice(-200),
  hazard: meanings.some(({ hazard }) => hazard),
  opaque: meanings.some(({ opaque }) => opaque),
});

export function kindOf({ kinds }: Meaning): CheckKind | undefined {
  const has = (kind: CheckKind): boolean => kinds.includes(kind);
  if (has("all") || (has("test") && (has("lint") || has("typecheck")))) return "all";
  return (["test", "lint", "typecheck", "build"] as const).find(has);
}

function withName(meaning: Meaning, name: string): Meaning {
  // `make check` is the GNU name for the tests.
  const kind =
    kindByName(name) ?? (name === "check" && !meaning.kinds.some((each) => each !== "build") ? "test" : undefined);
  return meaning.opaque && kind ? { ...meaning, kinds: [...meaning.kinds, kind] } : meaning;
}

export class Reader {
  readonly #folder: Folder;
  readonly #tasks: Tasks;
  readonly #known = new Map<Task | string, Meaning>();
  #depth = 0;

  constructor(folder: Folder, tasks: Tasks) {
    this.#folder = folder;
    this.#tasks = tasks;
  }

  script(script: string): Meaning {
    const meanings = callsIn(script).map(({ words, conditional, folder }) => {
      const meaning = this.call(words, /^(\.\.|.*\$|$)/.test(folder) ? "" : folder);
      // Inside a task, a program such as `sphinx-lint` says enough about itself.
      if (meaning.opaque && !meaning.tasks && /lint/i.test(programName(meaning.words[0] ?? ""))) return LINTS;
      return conditional ? { ...meaning, hazard: false } : meaning;
    });
    return joined(meanings);
  }

  task(task: Task): Meaning {
    return this.#once(task, () => {
      const meaning = withName(
        task.runs === undefined ? OPAQUE : this.#scriptIn(task.source.file, task.runs),
        task.name,
      );
      return { ...meaning, reaches: [task.command, ...meaning.reaches] };
    });
  }

  call(given: string[], folder = ""): CallMeaning {
    let words = given.slice(0, 200);
    for (;;) {
      const named = [programName(words[0] ?? ""), ...words.slice(1)];
      const line = `${named.join(" ").slice(0, LINE_LIMIT)} `;
      const tasks = folder
        ? []
        : [words, named].map((each) => this.#tasks.startedBy(each)).find(({ length }) => length);
      if (tasks?.length) {
        const meaning = joined(tasks.map((task) => this.task(task)));
        const flags = `task ${words.filter((word) => word.startsWith("-")).join(" ")} `;
        const leaves = [...tasks.map(({ command }) => ({ key: command, words, folder })), ...meaning.leaves];
        return { ...meaning, leaves, hazard: meaning.hazard || isHazard(flags), tasks, words };
      }
      const inner = unwrapped(named) ?? binaryOf(named);
      if (inner) {
        words = inner;
        continue;
      }
      const meaning = this.#program(words, line, folder);
      const wrapped = meaning.opaque && this.#behindWrapper(words, folder);
      if (wrapped) return wrapped;
      const { tool, narrow } = meaning;
      const leaf = { key: tool?.key ?? words[0] ?? "", words, folder, narrow, tests: tool?.kind === "test" };
      return { ...meaning, leaves: [leaf, ...meaning.leaves], words };
    }
  }

  /** An unknown program that is handed a command which tests, as in `xcrun swift test`, is taken to start it. */
  #behindWrapper([program = "", ...rest]: string[], folder: string): CallMeaning | undefined {
    const at = rest.findIndex((word) => !word.startsWith("-"));
    const inner = rest.slice(at);
    if (at < 0 || inner.length < 2 || !/^[a-z][\w-]*$/.test(program)) return;
    const starts = this.#tasks.startedBy(inner).length > 0 || knownTool(`${inner.join(" ").slice(0, LINE_LIMIT)} `);
    const meaning = starts ? this.call(inner, folder) : undefined;
    return meaning?.kinds.some((kind) => kind === "test" || kind === "all") ? meaning : undefined;
  }

  #program(words: string[], line: string, folder: string): Omit<CallMeaning, "words"> {
    const inline = inlineScript(words);
    if (inline !== undefined) return this.#once(`-c ${inline}`, () => this.script(inline));
    const isFile = /^[^/$].*\/|\.(ba)?sh$/.test(words[0] ?? "");
    const tool = knownTool(line);
    if (isHazard(line, tool !== undefined)) return { ...NOTHING, hazard: true };
    if (isInert(isFile ? `./${line}` : line)) return NOTHING;
    if (tool) return { ...NOTHING, kinds: [tool.kind], reaches: [tool.key], tool, narrow: isNarrow(line) };
    return isFile ? this.#file(posix.join(folder, words[0] ?? "")) : OPAQUE;
  }

  #file(path: string): Meaning {
    return this.#once(path, () => {
      const name = posix.parse(path).name;
      if (/^(publish|deploy|release)/.test(name)) return { ...NOTHING, hazard: true };
      const text = this.#folder.peek(path);
      if (text === undefined || namesNoCheck(name)) return OPAQUE;
      const isShell = /\.(ba)?sh$/.test(path) || /^#!.*\b(ba|z|da)?sh\b/.test(text.slice(0, 100));
      const named = withName(isShell ? this.#scriptIn(path, text) : OPAQUE, namesAll(name) ? "" : name);
      return { ...named, reaches: [path, ...named.reaches] };
    });
  }

  /** A file that is named for tests may test with nothing but the shell's own comparisons. */
  #scriptIn(path: string, text: string): Meaning {
    const meaning = this.script(text);
    const asserts =
      meaning.kinds.length === 0 &&
      /test|spec|check/i.test(path) &&
      /(?:^|[\s;])(?:\[\[?|test|grep|diff|cmp) /.test(text);
    return asserts ? { ...meaning, opaque: true } : meaning;
  }

  /** Each task and file is read once, which also ends a cycle. */
  #once(key: Task | string, read: () => Meaning): Meaning {
    const known = this.#known.get(key);
    if (known || this.#depth >= DEPTH_LIMIT) return known ?? OPAQUE;
    this.#known.set(key, NOTHING);
    this.#depth++;
    try {
      const meaning = read();
      this.#known.set(key, meaning);
      return meaning;
    } finally {
      this.#depth--;
    }
  }
}

/** These package managers start an installed program if no script has its name. */
function binaryOf([manager = "", ...rest]: string[]): string[] | undefined {
  const words = rest[0] === "run" ? rest.slice(1) : rest;
  return /^(pnpm|yarn|bun)$/.test(manager) && knownTool(`${words.join(" ").slice(0, LINE_LIMIT)} `) ? words : undefined;
}
