import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { messageOf } from "./errors.ts";

export interface Lock {
  release(): void;
}

// A handle that is collected drops its lock.
const held = new Set<DatabaseSync>();

/**
 * An exclusive lock that the kernel releases when its holder dies; undefined if another process keeps it past `waitMs`.
 * The lock is lost if its file is deleted, or if the holder opens that file in any other way.
 */
export function tryLock(file: string, waitMs = 0): Lock | undefined {
  mkdirSync(dirname(file), { recursive: true });
  const database = new DatabaseSync(file);
  try {
    database.exec(`PRAGMA busy_timeout=${waitMs}; PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE`);
  } catch (error) {
    database.close();
    if (messageOf(error).includes("database is locked")) return undefined;
    throw error;
  }
  held.add(database);
  return {
    release() {
      if (held.delete(database)) database.close();
    },
  };
}
