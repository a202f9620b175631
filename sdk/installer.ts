// What a built-in package manager declares about itself. An outside plugin gives its runner an `install` rule instead.
// Every path leads from the repository's root and is written with `/`.

/** A file's text at two commits. Where the text is absent, so is the file. */
export interface ManifestChange {
  path: string;
  before?: string;
  after?: string;
}

/** A folder as it is now, its ignored files included. */
export interface FolderFiles {
  text(path: string): string | undefined;
  exists(path: string): boolean;
  /** Whether `path` is in the folder but not in the commit. Without this, every lock file counts as committed. */
  isIgnored?(path: string): boolean;
}

export interface Install {
  /** Where the command runs: "" for the root. */
  folder: string;
  /** A shell command. */
  command: string;
  env?: Record<string, string>;
}

/** A folder in which dependencies are installed, and the changes that call for it. */
export interface InstallProject {
  folder: string;
  files: FolderFiles;
  changes: ManifestChange[];
}

/** The user's checkout and one copy of it. These paths are absolute. */
export interface CopyPlace {
  checkout: string;
  root: string;
  /** The loop's project, from the root. */
  project: string;
  /** A folder outside the copy that no other copy shares. */
  own: string;
  /** The user's variables and home folder. */
  env: Record<string, string | undefined>;
  home: string;
  /** The checkout's. */
  files: FolderFiles;
  /** Turns the checkout's path in `text` into the copy's. */
  relocate(text: string): string;
  textAt(file: string): string | undefined;
  /** The files of some `name` in the folders that match `pattern`, in which a part may end in `*`. */
  find(pattern: string, name: RegExp): string[];
  /** The nearest folder, `start` or one above it, that holds `name`. */
  findUp(name: string, start: string): string | undefined;
  /** Whether `path` lies in the checkout, both as it is written and with its links followed. */
  isInCheckout(path: string): boolean;
}

/** What a tool needs to work in a copy as it does for the user, and to share nothing that it writes. */
export interface CopyNeeds {
  /** For every program that runs in the copy. */
  env?: Record<string, string>;
  /** Texts to write, by their absolute paths in the copy's `own` folder. */
  files?: Record<string, string>;
  /** To run whenever the copy has been given the user's ignored files. */
  installs?: CopyInstall[];
}

export interface CopyInstall extends Install {
  /** A command that changes nothing. It must succeed in that folder of the checkout, or there is no install. */
  onlyIf?: string;
}

/** A package manager. One that can link files to its cache is told to copy, so that no edit of a package spreads. */
export interface Installer {
  name: string;
  /** The names of its lock files. */
  locks: string[];
  /** Whether the project shows, other than by a lock file, that it uses this tool. */
  isUsed?(project: InstallProject): boolean;
  /** The commands to run in order. `frozen` says that the commit holds a lock file, which they must obey. */
  commands(project: InstallProject, frozen: boolean): string[];
  env?: Record<string, string>;
  inCopy?: {
    /** The names of the files that show a project of this tool. */
    marks: string[];
    /** `folders` are those of the checkout that hold such a file. There may be none. */
    needs(folders: string[], copy: CopyPlace): CopyNeeds;
  };
}

export interface DependencyFile {
  /** Matches the file's path. */
  pattern: RegExp;
  /** What the text says about dependencies. By default, all of it counts. `isMember`: a folder above installs it. */
  dependencies?(text: string, isMember: boolean): unknown;
}

/** The package managers that read the same manifests. */
export interface Ecosystem {
  /** The files that they read besides their lock files. */
  manifests: DependencyFile[];
  /** The first is the usual one, for a project that shows no sign of any. */
  installers: Installer[];
  /** The folder in which the install runs after `path` changed, if there is one. */
  rootOf(path: string, files: FolderFiles): string | undefined;
  /** Whether they put packages at `path`. */
  installsInto?(path: string, files: FolderFiles): boolean;
  /** Whether every build writes the folder `path`. */
  buildsInto?(path: string, files: FolderFiles): boolean;
  /** What `doctor` says of packages that are missing or out of date. */
  shortfalls?(site: InstallSite): InstallShortfall[];
}

/** The user's project. Its paths lead from the project's folder. */
export interface InstallSite extends FolderFiles {
  /** The path to the top of the repository. */
  top: string;
  env: Record<string, string | undefined>;
  /** When `path` last changed, in milliseconds. */
  modified(path: string): number | undefined;
}

export interface InstallShortfall {
  id: "dependencies" | "virtualenv";
  evidence: string;
  /** The command that mends it. */
  fix: string;
}
