import type { Detector, Project } from "proofloop/sdk";

const runner = (name: string, program: Parameters<Project["tasks"]>[0], glob: string): Detector => ({
  name,
  files: [glob],
  detect: async ({ matches: [file = ""], tasks }) => ({ checks: [], tasks: await tasks(program, file) }),
});

export const make: Detector = runner("make", "make", "{GNUmakefile,makefile,Makefile}");
export const just: Detector = runner("just", "just", "{justfile,Justfile,.justfile,JUSTFILE}");
export const taskfile: Detector = runner("taskfile", "task", "{Taskfile,taskfile}{,.dist}.{yml,yaml}");
