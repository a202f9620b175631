import picomatch from "picomatch";
import type { Task } from "proofloop/sdk";
import { isSetting } from "./wrappers.ts";

const ELSEWHERE = /^(-C|-f|-r|-F|-w|-ws|--(directory|file|prefix|cwd|dir|recursive|filter|workspaces?))(=|$)/;
/** Runners that take several tasks at once. */
const SEVERAL = new Set(["make", "just", "task"]);

const bare = (words: string[]): string[] =>
  words.filter((word) => !/^(-|\d+$)/.test(word) && !isSetting(word)).map((word) => word.replace(/^\.\//, ""));

/** Finds the tasks that a command starts. */
export class Tasks {
  readonly #byCall = new Map<string, Task>();

  constructor(tasks: Task[]) {
    for (const task of tasks) {
      for (const call of [task.command, ...(task.aliases ?? [])]) {
        const key = bare(call.split(" ")).join(" ");
        if (!this.#byCall.has(key)) this.#byCall.set(key, task);
      }
    }
  }

  startedBy(words: string[]): Task[] {
    const own = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
    if (own.some((word) => ELSEWHERE.test(word))) return [];
    const [runner = "", ...names] = bare(own);
    if (/^(run-[sp]|npm-run-all2?|concurrently)$/.test(runner)) return names.flatMap((name) => this.#scripts(name));
    const prefix = runner === "pnpm" ? /^\/\^([\w:-]+)(\.\*)?\/$/.exec(names.at(-1) ?? "")?.[1] : undefined;
    if (prefix) return this.#scripts(`${prefix}*`);
    if (SEVERAL.has(runner) && names.length > 0)
      return names.flatMap((name) => this.#byCall.get(`${runner} ${name}`) ?? []);
    for (let count = Math.min(names.length, 3); count >= 0; count--) {
      const task = this.#byCall.get([runner, ...names.slice(0, count)].join(" "));
      if (task && (count > 0 || names.length === 0 || words[0]?.includes("/"))) return [task];
    }
    return [];
  }

  #scripts(pattern: string): Task[] {
    const name = pattern.replace(/^(npm|pnpm|yarn|bun)(:| run | )/, "");
    if (!name.includes("*")) return [this.#byCall.get(`npm run ${name}`) ?? []].flat();
    const matches = picomatch(`npm run ${name}`);
    return [...this.#byCall].filter(([call]) => matches(call)).map(([, task]) => task);
  }
}
