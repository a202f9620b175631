// A stand-in holds the data of a plugin's member, and starts the plugin's process only for a call.
import type { Detection, Detector, ListReader, Project } from "proofloop/sdk";
import type { RemoteProject } from "./serve.ts";
import { inPlugin, type Session } from "./session.ts";
import { pluginOf } from "./shapes.ts";
import { objectionTo, type Trusted } from "./trust.ts";

/** The content is compared before every start, since a maker may have changed it during the run. */
export async function inTrusted<Result>(plugin: Trusted, use: (session: Session) => Promise<Result>): Promise<Result> {
  const objection = objectionTo(plugin);
  if (objection) throw new Error(`its plugin ${plugin.name} was not run: ${objection.problem}`);
  return inPlugin(plugin.path, (problem) => new Error(`in the plugin ${plugin.name}: ${problem}`), use);
}

const remoteProject = (project: Project): RemoteProject => ({
  ...project,
  read: (path, problem) =>
    project.read(path, (text) => {
      if (problem !== undefined) throw new Error(problem);
      return text;
    }),
});

export const detectorsOf = (plugin: Trusted): Detector[] =>
  plugin.detectors.map((data) => ({
    ...data,
    // Whoever runs a detector validates its result.
    detect: (project) =>
      inTrusted(plugin, ({ detect, timed }) => timed(detect(data.name, remoteProject(project)) as Detection)),
  }));

export const listsOf = (plugin: Trusted): ListReader[] =>
  plugin.lists.map((data, at) => ({
    ...data,
    // Whoever reads a list validates the result.
    read: (list) =>
      inTrusted(plugin, ({ exported, timed }) =>
        timed(pluginOf(exported).lists[at]?.read(list) as ReturnType<ListReader["read"]>),
      ),
  }));
