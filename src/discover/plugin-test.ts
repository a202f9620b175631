import { basename, dirname, join } from "node:path";
import type { AgentEvent, AgentRequest } from "proofloop/sdk";
import { globSync } from "tinyglobby";
import { agentsOf } from "../host/agent-stand-in.ts";
import { compareWith, type Output } from "../host/fixtures.ts";
import { listsIn } from "../host/list-fixtures.ts";
import { runnersIn } from "../host/runner-stand-in.ts";
import { detectorsOf } from "../host/stand-ins.ts";
import type { Trusted } from "../host/trust.ts";
import { readRecording } from "../prove/results/fixture.ts";
import { messageOf } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { runDetector } from "./project.ts";

export interface FixtureResult {
  name: string;
  /** Empty if it passed. */
  problems: string[];
}

async function detected(plugin: Trusted, folder: string): Promise<Output> {
  const results = await Promise.all(detectorsOf(plugin).map((detector) => runDetector(detector, folder)));
  const failure = results.find((result) => result.failure)?.failure;
  if (failure) throw new Error(failure.problem);
  const lists = (["checks", "tasks", "mentions", "unreadable"] as const).map(
    (field) => [field, results.flatMap((result): unknown[] => result[field])] as const,
  );
  const found = lists.filter(([field, entries]) => field === "checks" || entries.length > 0);
  return { ...Object.fromEntries(found), ...(await listsIn(plugin, folder)) };
}

/** Plays an agent's recorded output to the adapter that the file's name ends with. */
async function replayed(plugin: Trusted, log: string): Promise<Output> {
  const adapter = agentsOf(plugin).find(({ name }) => `.${log.split(/[\\/]/).at(-1)}`.endsWith(`.${name}.log`));
  if (!adapter?.converse)
    throw new Error("Its name must end in that of one of the plugin's agents or runners, then .log.");
  const [lines, events] = [readText(log).replace(/\n$/, "").split("\n").values(), [] as AgentEvent[]];
  const folder = dirname(log);
  const request: AgentRequest = {
    role: "maker",
    prompt: "",
    directory: folder,
    scratch: folder,
    args: [],
    env: {},
    forbid: [],
    main: ["proofloop", "plugin-host", adapter.name],
  };
  await adapter.converse(
    {
      read: async () => lines.next().value,
      write: async () => {},
      emit: async (...more) => void events.push(...more),
      ended: async () => ({ code: 0, stderr: "" }),
    },
    request,
  );
  return { events };
}

/** A file whose name ends with a runner's is that runner's output, unless an agent has the same name. */
async function readLog(plugin: Trusted, log: string): Promise<Output> {
  const isNamed = ({ name }: { name: string }): boolean => `.${basename(log)}`.endsWith(`.${name}.log`);
  const runner = plugin.agents.some(isNamed) ? undefined : runnersIn(plugin).find(isNamed);
  if (!runner) return replayed(plugin, log);
  const output = await readRecording(runner, readText(log));
  if (output.counts?.length === 0)
    throw new Error(`The runner ${runner.name} reads no result in it. Check its \`results\`.`);
  return output;
}

/** Runs a plugin on its fixtures/: its detectors and list readers on each folder, and its agents and runners on each .log file. */
export async function testPlugin(plugin: Trusted, update: boolean): Promise<FixtureResult[]> {
  const cwd = join(dirname(plugin.path), "fixtures");
  const results: FixtureResult[] = [];
  for (const entry of globSync("*", { cwd, onlyFiles: false, expandDirectories: false }).sort()) {
    const name = entry.replace(/(\/|\.log)$/, "");
    if (name === entry) continue;
    const problems = await (entry.endsWith("/") ? detected : readLog)(plugin, join(cwd, entry)).then(
      (output) => compareWith(join(cwd, `${name}.json`), output, update),
      (error) => [messageOf(error)],
    );
    results.push({ name, problems });
  }
  return results;
}
