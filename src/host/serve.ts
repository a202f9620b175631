import { createInterface } from "node:readline";
import * as sdk from "proofloop/sdk";
import { messageOf } from "../system/errors.ts";
import { importFile } from "../system/modules.ts";
import { Channel } from "./channel.ts";
import type { NumberedText } from "./lane.ts";
import { describeRunner, readLanes } from "./serve-runners.ts";

/** Starts each line that is meant for the core. Whatever else a plugin prints is not. */
export const MESSAGE_MARK = "\u001eproofloop ";

const SDK = { name: "proofloop/sdk", exports: sdk, url: () => new URL("../../sdk/index.ts", import.meta.url).href };

/** A project as it travels. `read` gives the text, and with a `problem` reports that in place of it. */
export type RemoteProject = Omit<sdk.Project, "read"> & {
  read(path: string, problem?: string): Promise<string | undefined>;
};

/** `parse` runs here, since what it returns need not be JSON. */
const localProject = (project: RemoteProject): sdk.Project => ({
  ...project,
  async read(path, parse) {
    const text = await project.read(path);
    try {
      return text === undefined ? undefined : parse(text);
    } catch (error) {
      return void (await project.read(path, messageOf(error)));
    }
  },
});

async function load(file: unknown) {
  const exported = (await importFile(String(file), SDK)).default as sdk.Plugin;
  const detect = (name: string, project: RemoteProject): unknown =>
    exported.detectors?.find((detector) => detector.name === name)?.detect(localProject(project));
  const readResults = (name: string, lanes: NumberedText[][]): unknown =>
    readLanes(exported.runners?.filter((runner) => runner.name === name) ?? [], lanes);
  const described = Array.isArray(exported?.runners)
    ? { ...exported, runners: exported.runners.map(describeRunner) }
    : exported;
  return { exported: described, readResults, detect, ping: (): unknown => undefined };
}

export type Loaded = Awaited<ReturnType<typeof load>>;

/** The plugin's side: loads the file that the core names, and answers its calls until standard input closes. */
export async function servePlugin(): Promise<undefined> {
  const write = process.stdout.write.bind(process.stdout);
  const channel = new Channel((line) => write(`\n${MESSAGE_MARK}${line}\n`), load);
  for (const event of ["uncaughtException", "unhandledRejection"]) {
    process.on(event, (error) => process.stderr.write(`${messageOf(error)}\n`, () => process.exit(1)));
  }
  for await (const line of createInterface({ input: process.stdin })) channel.receive(line);
}
