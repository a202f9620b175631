export type CheckKind = "test" | "lint" | "typecheck" | "build" | "all";

/** A place in the project. The path is relative to its root, with forward slashes. */
export interface Source {
  file: string;
  line?: number;
}

export interface DetectedCheck {
  /** As a person would type it in the project's root. */
  command: string;
  kind: CheckKind;
  source: Source;
  /** From 0 to 1: how sure this source alone makes it. The default is 0.5. */
  confidence?: number;
  /**
   * Matches the arguments that decide what is built and tested, such as `/--features[ =]\S+/`. If the project's CI
   * always passes some, they are added to the command.
   */
  takes?: RegExp;
}

/** Something that the project runs by name, such as a script or a target. The core works out if it is a check. */
export interface Task {
  name: string;
  /** How a person would start it. */
  command: string;
  /** Other ways to start it, without flags. */
  aliases?: string[];
  /** What it runs, as shell, with a call for each task that it depends on. Left out if that cannot be read. */
  runs?: string;
  source: Source;
  /** As for a check. */
  takes?: RegExp;
  /** From 0 to 1. The default depends on its name. */
  confidence?: number;
}

/** Shell that somebody wrote down, as in a CI step or a guide. The core picks the checks out of it. */
export interface Mention {
  script: string;
  /** Where the script's first line is. */
  source: Source;
  /** The folder that it runs in, if not the root. */
  folder?: string;
  /** Whether its name or the text around it says that it runs tests. */
  aboutTests?: boolean;
  /** The name of the CI step. */
  title?: string;
  /** Whether CI runs it on every change. */
  gates?: boolean;
  /** The CI job that it is a step of. The mentions of one job come in their order, so earlier ones may set it up. */
  job?: string;
  /** From 0 to 1. The default is 0.5. */
  confidence?: number;
}

/** A read-only view of the project. A detector never runs the project's code. */
export interface Project {
  /** The files that matched the detector's `files`. */
  matches: string[];
  exists(path: string): Promise<boolean>;
  /** The file's text, without a byte order mark and with `\n` line ends. A file that cannot be read is reported. */
  text(path: string): Promise<string>;
  /** The file's text through `parse`. Undefined if it is absent, and also, with a report, if either step fails. */
  read<Value>(path: string, parse: (text: string) => Value): Promise<Value | undefined>;
  /** The files that match, in the order of the globs. `**` searches a bounded number of folders, nearest first. */
  glob(...globs: string[]): Promise<string[]>;
  /** The first file that `glob` would give, without looking for the rest. */
  first(...globs: string[]): Promise<string | undefined>;
  /** The tasks of a Makefile, a justfile or a Taskfile, as the runner starts them when it finds that file by itself. */
  tasks(runner: "make" | "just" | "task", path: string): Promise<Task[]>;
}

export interface Detection {
  checks: DetectedCheck[];
  tasks?: Task[];
  mentions?: Mention[];
}

export interface Detector {
  name: string;
  /** Globs. `detect` is called only if one of them matches a file. */
  files: string[];
  detect(project: Project): Detection | Promise<Detection>;
}
