// The files that git ignores, as they were before any maker wrote to them. No tree holds them, so the vault has copies.
import fs from "node:fs";
import { basename, join } from "node:path";
import { readTextIfPresent, writeWhole } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import type { Paths } from "../../system/loop-paths.ts";
import { isEnvFile } from "../../system/secrets.ts";
import { ifReadable, watchedFiles } from "./walk.ts";

const FILE_LIMIT = 1_000_000;
const COPIES_LIMIT = 32_000_000;

const TEMPLATES = ["example", "sample", "template", "dist"];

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

export class IgnoredFiles {
  private readonly root: string;
  private readonly prefix: string;
  private readonly folder: string;
  private readonly campaign: string;

  /** `campaign` is the time at which that started. */
  constructor(root: string, { vault, prefix }: Paths, campaign: string) {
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
    return !!ifReadable(() => fs.existsSync(join(this.folder, sha256(fs.readFileSync(file)))));
  }

  /** Takes the `listed` files and folders as given. What last changed by `madeAt` may be a maker's, and keeps its earlier note. */
  note(listed: string[], madeAt = 0): void {
    const earlier = this.notes();
    if (!earlier) fs.rmSync(this.folder, { recursive: true, force: true });
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const [files, crowded] = [new Map(earlier?.files), new Set(earlier?.crowded)];
    let room = COPIES_LIMIT;
    for (const [path, stats] of watchedFiles({ root: this.root, prefix: this.prefix }, listed, crowded)) {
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
    return watchedFiles({ root: this.root, prefix: this.prefix }, listed, new Set(notes.crowded)).flatMap(
      ([path, stats]) => {
        const original = files.get(path);
        const given = original ? !original.copy || isSame(stats, original) : stats.ctimeMs < Date.parse(this.campaign);
        const bytes = given ? undefined : this.text(path, stats);
        if (!bytes) return [];
        const known = original
          ? original.copy === sha256(bytes)
          : copies.has(sha256(bytes)) || this.isTemplate(path, bytes);
        return known ? [] : { path, at: this.writtenAt(stats), text: bytes.toString(), original };
      },
    );
  }

  notedAt(): number | undefined {
    return this.notes()?.at;
  }

  /** An experiment moves the file, which changes its ctime. Its mtime is believed unless it dates from before the campaign. */
  private writtenAt({ mtimeMs, ctimeMs }: fs.Stats): number {
    return mtimeMs < Date.parse(this.campaign) ? ctimeMs : Math.min(mtimeMs, ctimeMs);
  }

  /** Whether the file is as a template beside it has it, like `.env` and `.env.example`. */
  private isTemplate(path: string, bytes: Buffer): boolean {
    return TEMPLATES.flatMap((word) => [`${path}.${word}`, path.replace(/\.\w+$/, `.${word}$&`)]).some(
      (name) => name !== path && ifReadable(() => fs.readFileSync(join(this.root, name)).equals(bytes)),
    );
  }

  private notes(): Notes | undefined {
    const notes: Notes = JSON.parse(readTextIfPresent(join(this.folder, "notes.json"), 1e9) ?? "{}");
    return notes.campaign === this.campaign ? notes : undefined;
  }

  private text(path: string, { size }: fs.Stats): Buffer | undefined {
    const bytes = size <= FILE_LIMIT ? ifReadable(() => fs.readFileSync(join(this.root, path))) : undefined;
    return bytes?.includes(0) ? undefined : bytes;
  }
}
