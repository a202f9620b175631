// Remembers which session the Stop hook holds, from one call of the hook to the next.

import { dirname, join } from "node:path";
import * as v from "valibot";
import { lstatOf, readTextIfPresent, writeWhole } from "../../system/files.ts";
import { Git } from "../../system/git.ts";
import type { Paths } from "../../system/loop-paths.ts";
import { makePrivateFolder } from "../../system/permissions.ts";
import { type Standing, standingOf } from "./standing.ts";
import { activityIn } from "./transcript.ts";

const Saved = v.object({
  /** `held` says that the loop still waits for its work. */
  worker: v.optional(
    v.object({ id: v.string(), transcript: v.optional(v.string()), at: v.number(), held: v.boolean() }),
  ),
  told: v.array(v.string()),
});
const SavedText = v.fallback(v.pipe(v.string(), v.parseJson(), Saved), { told: [] });
const TOLD_KEPT = 50;

export interface Session {
  id: string;
  transcript?: string;
}

/** When the uncommitted changes and the latest commit were made. A file's removal shows in its folder. */
function changeTimes({ repository, project }: Paths): number[] | undefined {
  if (!repository) return undefined;
  const status = ["--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "."];
  const files = new Git(project).fields(status).map((entry) => join(repository.root, entry.slice(3)));
  const timeOf = (path: string): number => lstatOf(path)?.ctimeMs ?? timeOf(dirname(path));
  return [...files.map(timeOf), lstatOf(join(repository.gitDir, "logs/HEAD"))?.mtimeMs ?? 0];
}

export class Sessions {
  private readonly paths: Paths;
  private readonly file: string;

  constructor(paths: Paths) {
    [this.paths, this.file] = [paths, join(paths.vault, "sessions.json")];
  }

  /** A held session keeps the goal through a silence of up to `patienceMs`. */
  standingOf({ id, transcript }: Session, patienceMs: number): Standing {
    const { worker } = this.read();
    if (worker?.id === id) return "worker";
    const wroteAt = worker?.transcript ? lstatOf(worker.transcript)?.mtimeMs : undefined;
    return standingOf({
      activity: transcript ? activityIn(transcript) : undefined,
      changedAt: changeTimes(this.paths),
      rivalHeardAt: worker?.held ? Math.max(worker.at, wroteAt ?? 0) : undefined,
      lapsedBefore: Date.now() - patienceMs,
    });
  }

  setWorker(session: Session, held: boolean): void {
    this.write({ ...this.read(), worker: { ...session, at: Date.now(), held } });
  }

  /** Whether this is the first time that the session is told of this standing. */
  tellOnce({ id }: Session, standing: Standing): boolean {
    const [saved, key] = [this.read(), `${standing} ${id}`];
    if (saved.told.includes(key)) return false;
    this.write({ ...saved, told: [...saved.told, key].slice(-TOLD_KEPT) });
    return true;
  }

  hasHeldWorker(): boolean {
    return this.read().worker?.held === true;
  }

  private read(): v.InferOutput<typeof Saved> {
    return v.parse(SavedText, readTextIfPresent(this.file));
  }

  private write(saved: v.InferOutput<typeof Saved>): void {
    makePrivateFolder(this.paths.vault);
    writeWhole(this.file, JSON.stringify(saved));
  }
}
