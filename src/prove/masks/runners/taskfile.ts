// Reads a Taskfile.
import * as v from "valibot";
import { isMap, isNode, LineCounter, parseDocument } from "yaml";
import { type Examination, ifPossible } from "../examination.ts";

const Words = v.optional(v.array(v.string()), []);
const Variables = v.nullish(v.record(v.string(), v.unknown()), {});
const Options = { set: Words, ignore_error: v.optional(v.boolean()), vars: Variables, platforms: Words };
const StepFields = v.object({
  ...Options,
  cmd: v.optional(v.pipe(v.union([v.string(), v.boolean()]), v.transform(String))),
  task: v.optional(v.string()),
  defer: v.optional(v.unknown()),
  if: v.optional(v.unknown()),
});
const steps = (shorthand: "cmd" | "task") =>
  v.nullish(
    v.array(
      v.pipe(
        v.unknown(),
        v.transform((step) => (step && typeof step === "object" ? step : { [shorthand]: step ?? "" })),
        StepFields,
      ),
    ),
    [],
  );
const TaskFields = v.object({
  ...Options,
  cmds: steps("cmd"),
  deps: steps("task"),
  aliases: Words,
  dir: v.optional(v.string()),
  status: Words,
  watch: v.optional(v.boolean()),
  internal: v.optional(v.boolean()),
  env: Variables,
});

/** A task may be written as one command, as a list of them, or with `cmd` for `cmds`. */
function inFull(task: unknown): unknown {
  if (typeof task === "string" || Array.isArray(task)) return { cmds: [task].flat() };
  return task && typeof task === "object" && "cmd" in task ? { ...task, cmds: [task.cmd] } : (task ?? {});
}

const Include = v.object({ taskfile: v.string(), dir: v.optional(v.string()), flatten: v.optional(v.boolean()) });
const Fields = v.object({
  set: Words,
  vars: Variables,
  env: Variables,
  includes: v.nullish(
    v.record(
      v.string(),
      v.union([
        v.pipe(
          v.string(),
          v.transform((taskfile) => ({ taskfile })),
          Include,
        ),
        Include,
      ]),
    ),
    {},
  ),
  tasks: v.nullish(v.record(v.string(), v.pipe(v.unknown(), v.transform(inFull), TaskFields)), {}),
});

export type Step = v.InferOutput<typeof StepFields>;

export interface Taskfile extends v.InferOutput<typeof Fields> {
  file: string;
  /** The line of a task, or of one of its commands. */
  lineOf(task: string, step?: number): number;
  lineOfName(task: string): number;
}

export const TASKFILES = ["Taskfile", "taskfile", "Taskfile.dist", "taskfile.dist"].flatMap((name) => [
  `${name}.yml`,
  `${name}.yaml`,
]);

export const readTaskfile = (file: string, shared: Examination): Taskfile | undefined =>
  shared.once(`task ${file}`, () =>
    ifPossible(() => {
      const lineCounter = new LineCounter();
      const document = parseDocument(shared.read(file) ?? "", { lineCounter, merge: true });
      if (document.errors.length > 0) return undefined;
      const lineAt = (node: unknown): number => lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line;
      const tasks = document.get("tasks");
      const names = new Map((isMap(tasks) ? tasks.items : []).map(({ key }) => [String(key), key]));
      const lineOf = (task: string, step = -1): number => {
        const paths = [["cmds", step], [step], ["cmd"], []];
        return lineAt(paths.map((path) => document.getIn(["tasks", task, ...path], true)).find(isNode));
      };
      return { ...v.parse(Fields, document.toJS()), file, lineOf, lineOfName: (task) => lineAt(names.get(task)) };
    }),
  );
