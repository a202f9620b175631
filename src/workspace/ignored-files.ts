// The files that git ignores, as they were before any maker wrote to them. No tree holds them, so the vault has copies.
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { readTextIfPresent, writeWhole } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import type { Places } from "../system/places.ts";
import { isEnvFile } from "../system/secrets.ts";

const FILE_LIMIT = 1_000_000;
const COPIES_LIMIT = 32_000_000;
/** A folder with more files holds installed or collected things. */
const FOLDER_LIMIT = 2000;

/** Dependencies, caches and logs. */
const UNWATCHED_FOLDER =
  /^(?:node_modules|bower_components|vendor|deps|Pods|\.?venv|site-packages|__pycache__|coverage|htmlcov|CMakeFiles|.*\.egg-info|logs?|\.(?:git|proofloop|tox|nox|gradle|yarn|turbo|nx|idea|vscode|nyc_output|terraform|claude|codex|\w*cache))$/;
const UNWATCHED_FILE = /\.(?:log|pid|lock|swp)$|^\.(?:DS_Store|\w*cache)$/;
const TEMPLATES = ["example", "sample", "template", "dist"];
const MARKS_UNWATCHED = ["CACHEDIR.TAG", "pyvenv.cfg", ".git"];

export interface Original {
  size: number;
  mtimeMs: number;
  mode: number;
  /** Absent for a file that is binary, too large or secret. */
  copy?: string;
}

interface Notes {
  campaign?: string;
  at: number;
  files: [string, Original][];
  crowded: string[];
}

/** An ignored text file that is new, or has changed since it was copied. */
export interface Written {
  path: string;
  /** When it was last written. */
  at: number;
  text: string;
  original?: Original;
}

const isSame = (a: Pick<Original, "size" | "mtimeMs">, b: Original | undefined): boolean =>
  a.size === b?.size && Math.abs(a.mtimeMs - b.mtimeMs) < 0.01;

const holdsSecrets = (path: string): boolean => isEnvFile(basename(path)) || /\.(?:pem|key)$/.test(path);

function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    // Ignored folders hold other accounts' files, and files that come and go.
    return undefined;
  }
}

export class IgnoredFiles {
  private readonly root: string;
  private readonly prefix: string;
  private readonly folder: string;
  private readonly campaign: string;

  /** `campaign` is the time at which that started. */
  constructor(root: string, { vault, prefix }: Places, campaign: string) {
    this.prefix = prefix;
    this.root = root;
    this.folder = join(vault, "ignored");
    this.campaign = campaign;
  }

  copyOf({ copy = "" }: Original): string {
    return join(this.folder, copy);
  }

  textOf(original: Original | undefined): string | undefined {
    return original && fs.readFileSync(this.copyOf(original), "utf8");
  }

  /** Whether the vault has a copy of what is in `file`. */
  isCopied(file: string): boolean {
    return !!attempt(() => fs.existsSync(join(this.folder, sha256(fs.readFileSync(file)))));
  }

  /** Takes the `listed` files and folders as given. What last changed by `madeAt` may be a maker's, and keeps its earlier note. */
  note(listed: string[], madeAt = 0): void {
    const earlier = this.notes();
    if (!earlier) fs.rmSync(this.folder, { recursive: true, force: true });
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const [files, crowded] = [new Map(earlier?.files), new Set(earlier?.crowded)];
    let room = COPIES_LIMIT;
    for (const [path, stats] of this.walk(listed, crowded)) {
      if (isSame(stats, files.get(path)) || (earlier && this.writtenAt(stats) <= madeAt)) continue;
      const bytes = room > 0 && !holdsSecrets(path) ? this.text(path, stats) : undefined;
      const original = { size: stats.size, mtimeMs: stats.mtimeMs, mode: stats.mode, copy: bytes && sha256(bytes) };
      if (bytes) writeWhole(this.copyOf(original), bytes);
      room -= bytes?.length ?? 0;
      files.set(path, original);
    }
    const notes: Notes = { campaign: this.campaign, at: Date.now(), files: [...files], crowded: [...crowded] };
    writeWhole(join(this.folder, "notes.json"), JSON.stringify(notes));
  }

  /** What has been written among the `listed` files and folders since, as far as it can be undone. */
  written(listed: string[]): Written[] {
    const notes = this.notes();
    if (!notes) return [];
    const [files, copies] = [new Map(notes.files), new Set(notes.files.map(([, { copy }]) => copy))];
    return this.walk(listed, new Set(notes.crowded)).flatMap(([path, stats]) => {
      const original = files.get(path);
      const given = original ? !original.copy || isSame(stats, original) : stats.ctimeMs < Date.parse(this.campaign);
      const bytes = given ? undefined : this.text(path, stats);
      if (!bytes) return [];
      const known = original
        ? original.copy === sha256(bytes)
        : copies.has(sha256(bytes)) || this.isTemplate(path, bytes);
      return known ? [] : { path, at: this.writtenAt(stats), text: bytes.toString(), original };
    });
  }

  notedAt(): number | undefined {
    return this.notes()?.at;
  }

  /** A trial moves the file, which changes its ctime. Its mtime is believed unless it dates from before the campaign. */
  private writtenAt({ mtimeMs, ctimeMs }: fs.Stats): number {
    return mtimeMs < Date.parse(this.campaign) ? ctimeMs : Math.min(mtimeMs, ctimeMs);
  }

  /** git lists a folder's entries one by one if a rule such as `vendor/*` spares any of them. */
  private watchedAmong(listed: string[], crowded: Set<string>): string[] {
    const isWatched = (folder: string): boolean =>
      folder === "." ||
      this.prefix.startsWith(`${folder}/`) ||
      (!UNWATCHED_FOLDER.test(basename(folder)) &&
        !MARKS_UNWATCHED.some((mark) => fs.existsSync(join(this.root, folder, mark))) &&
        isWatched(dirname(folder)));
    return [...Map.groupBy(listed, (path) => dirname(path))].flatMap(([folder, paths]) => {
      if (paths.length > FOLDER_LIMIT) crowded.add(`${folder}/`);
      return !crowded.has(`${folder}/`) && isWatched(folder) ? paths : [];
    });
  }

  /** Whether the file is as a template beside it has it, like `.env` and `.env.example`. */
  private isTemplate(path: string, bytes: Buffer): boolean {
    return TEMPLATES.flatMap((word) => [`${path}.${word}`, path.replace(/\.\w+$/, `.${word}$&`)]).some(
      (name) => name !== path && attempt(() => fs.readFileSync(join(this.root, name)).equals(bytes)),
    );
  }

  private notes(): Notes | undefined {
    const notes: Notes = JSON.parse(readTextIfPresent(join(this.folder, "notes.json"), 1e9) ?? "{}");
    return notes.campaign === this.campaign ? notes : undefined;
  }

  private text(path: string, { size }: fs.Stats): Buffer | undefined {
    const bytes = size <= FILE_LIMIT ? attempt(() => fs.readFileSync(join(this.root, path))) : undefined;
    return bytes?.includes(0) ? undefined : bytes;
  }

  /** Loose files come first, since they are the likeliest to be someone's own. Adds to `crowded`. */
  private walk(all: string[], crowded: Set<string>): [string, fs.Stats][] {
    const listed = this.watchedAmong(all, crowded);
    const loose = listed.filter((path) => !path.endsWith("/"));
    const inFolders = listed.flatMap((path) => {
      const found = path.endsWith("/") && !crowded.has(path) ? this.filesIn(path) : [];
      if (found.length > FOLDER_LIMIT) crowded.add(path);
      return crowded.has(path) ? [] : found;
    });
    return [...loose, ...inFolders].flatMap((path): [string, fs.Stats][] => {
      const stats = UNWATCHED_FILE.test(basename(path))
        ? undefined
        : attempt(() => fs.lstatSync(join(this.root, path)));
      return stats?.isFile() ? [[path, stats]] : [];
    });
  }

  private filesIn(top: string): string[] {
    const [folders, files] = [[top], [] as string[]];
    for (const folder of folders) {
      if (files.length > FOLDER_LIMIT) break;
      if (UNWATCHED_FOLDER.test(basename(folder))) continue;
      const entries = attempt(() => fs.readdirSync(join(this.root, folder), { withFileTypes: true })) ?? [];
      if (entries.some(({ name }) => MARKS_UNWATCHED.includes(name))) continue;
      for (const entry of entries) {
        if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
        else files.push(folder + entry.name);
      }
    }
    return files;
  }
}
