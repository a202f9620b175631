import type { DetectedCheck, Detector, Project } from "proofloop/sdk";
import { cite } from "./cite.ts";

export interface Rule extends Omit<DetectedCheck, "source"> {
  confidence: number;
  /** What the manifest must say. Its line is the one cited. */
  says?: RegExp;
  /** Globs, one of which must match: a runner with no tests to run is no check. */
  given?: string[];
}

/** The checks whose rules hold for a manifest. */
export async function applying(project: Project, file: string, rules: Rule[]): Promise<DetectedCheck[]> {
  const text = await project.text(file);
  const checks: DetectedCheck[] = [];
  for (const { says, given, ...check } of rules) {
    const source = says ? cite(file, text, says) : { file, line: 1 };
    if (source && (!given || (await project.first(...given)))) checks.push({ ...check, source });
  }
  return checks;
}

interface Declaration {
  name: string;
  /** The first that matches is the manifest. */
  files: string[];
  rules: Rule[] | ((project: Project, manifest: string) => Rule[] | Promise<Rule[]>);
}

/** A detector for a tool with fixed commands. */
export const declare = ({ name, files, rules }: Declaration): Detector => ({
  name,
  files,
  async detect(project) {
    const [manifest = ""] = project.matches;
    return { checks: await applying(project, manifest, Array.isArray(rules) ? rules : await rules(project, manifest)) };
  },
});
