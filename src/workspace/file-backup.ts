// Guards files that no tree holds, by copies taken before the maker starts.
import fs from "node:fs";
import { dirname, join, sep } from "node:path";
import { readTextIfPresent, writeWhole } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import type { Permissions } from "../system/permissions.ts";
import { makeFoldersAbove, makePrivateFolder, permissionsOf, writeWithPermissions } from "../system/permissions.ts";

/** A larger file is known by its size and time, and cannot be put back. */
const COPY_LIMIT = 4_000_000;

export interface Watched {
  file: string;
  /** Completes "it is ...". */
  role: string;
  /** It lies outside the project, where Proofloop writes nothing. */
  foreign?: boolean;
  /** The manifest of its package. A file that changes together with the package's version was installed, not edited. */
  manifest?: string;
}

type FileState = { link: string } | { content: string; mode: number } | { large: string } | null;

interface Sealed extends Watched {
  imprint: FileState;
  version?: string;
}

/** The permissions of the watched files and of the folders above them. */
type KnownPermissions = Record<string, Permissions>;

function permissionsAround(watched: Watched[]): KnownPermissions {
  const known: KnownPermissions = {};
  for (let { file } of watched.filter(({ foreign }) => !foreign))
    for (; !known[file] && file !== dirname(file); file = dirname(file))
      if (fs.existsSync(file)) known[file] = permissionsOf(fs.statSync(file));
  return known;
}

export interface BackupChange extends Watched {
  restored: boolean;
  /** The copy of what was put out of the way. */
  kept?: string;
}

const versionIn = (manifest: string | undefined): string | undefined =>
  manifest && /"version":\s*"([^"]*)"/.exec(readTextIfPresent(manifest) ?? "")?.[1];

export class FileBackup {
  private readonly folder: string;

  constructor(vault: string) {
    this.folder = join(vault, "sealed");
  }

  /** Notes how the files are now. `occasion` names the iteration. */
  take(occasion: string, watched: Watched[]): void {
    makePrivateFolder(this.folder);
    const files = watched.map(
      (entry): Sealed => ({ ...entry, imprint: this.state(entry), version: versionIn(entry.manifest) }),
    );
    writeWhole(
      join(this.folder, "seal.json"),
      JSON.stringify({ occasion, files, permissions: permissionsAround(watched) }),
    );
  }

  /** Finds what has changed since, and puts it back. What was there instead is kept beside the copies. */
  restore(occasion: string): BackupChange[] {
    const seal: { occasion?: string; files: Sealed[]; permissions?: KnownPermissions } = JSON.parse(
      readTextIfPresent(join(this.folder, "seal.json"), 1e8) ?? "{}",
    );
    if (seal.occasion !== occasion) return [];
    const changed = seal.files.filter(({ imprint: state, manifest, version, ...entry }) => {
      if (JSON.stringify(this.state(entry)) === JSON.stringify(state)) return false;
      return (versionIn(manifest) ?? version) === version;
    });
    return changed.map((entry) => {
      const found = this.state(entry);
      const restored = !entry.foreign && this.putBack(entry, seal.permissions ?? {});
      return {
        ...entry,
        restored,
        kept: restored && found && "content" in found ? join(this.folder, found.content) : undefined,
      };
    });
  }

  private state({ file, foreign }: Watched): FileState {
    const stats = fs.existsSync(join(dirname(file), sep)) ? fs.lstatSync(file, { throwIfNoEntry: false }) : undefined;
    if (stats?.isSymbolicLink()) return { link: fs.readlinkSync(file) };
    if (!stats?.isFile()) return null;
    if (stats.size > COPY_LIMIT) return { large: `${stats.size} ${stats.mtimeMs}` };
    const bytes = fs.readFileSync(file);
    const content = sha256(bytes);
    // A foreign file is never put back, and a copy would show a holdout's cases to the maker.
    if (!foreign && !fs.existsSync(join(this.folder, content))) writeWhole(join(this.folder, content), bytes);
    return { content, mode: stats.mode & 0o777 };
  }

  private putBack({ file, imprint: state }: Sealed, known: KnownPermissions): boolean {
    const now = fs.lstatSync(file, { throwIfNoEntry: false });
    if ((state && "large" in state) || now?.isDirectory() || (now?.size ?? 0) > COPY_LIMIT) return false;
    fs.rmSync(file, { force: true });
    if (!state) return true;
    makeFoldersAbove(file, (folder) => known[folder]);
    if ("link" in state) fs.symlinkSync(state.link, file);
    else {
      const copy = join(this.folder, state.content);
      const owner = known[file] ?? permissionsOf(fs.statSync(copy));
      writeWithPermissions(file, fs.readFileSync(copy), { ...owner, mode: state.mode });
    }
    return true;
  }
}
