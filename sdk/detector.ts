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
}

/** A read-only view of the project. A detector never runs the project's code. */
export interface Project {
  /** The files that matched the detector's `files`. */
  matches: string[];
  exists(path: string): Promise<boolean>;
  /** The file's text, without a byte order mark and with `\n` line ends. A file that cannot be read is reported. */
  text(path: string): Promise<string>;
}

export interface Detection {
  checks: DetectedCheck[];
}

export interface Detector {
  name: string;
  /** Globs. `detect` is called only if one of them matches a file. */
  files: string[];
  detect(project: Project): Detection | Promise<Detection>;
}
