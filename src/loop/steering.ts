import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../system/errors.ts";
import { hasFileNamed, readTextIfPresent, writeWhole } from "../system/files.ts";
import { digest } from "../system/hash.ts";
import { clip } from "../system/text.ts";
import { STEERING_FILE } from "../workspace/stop-request.ts";
import type { Run } from "./context.ts";

const TEXT_KEPT = 50_000;
const SIZE_LIMIT = 1 << 20;

/** The project's STEERING.md as it is now. */
export function readSteeringFile(project: string): string {
  try {
    const text = readTextIfPresent(join(project, STEERING_FILE), SIZE_LIMIT);
    return text && hasFileNamed(project, STEERING_FILE) ? text.trim() : "";
  } catch (error) {
    return `[could not be read: ${messageOf(error)}]`;
  }
}

/** Records a change of STEERING.md. An agent can write that file too, so only a change between runs reopens anything. */
export function noticeSteeringFile({ paths, ledger }: Run, betweenRuns: boolean): void {
  const text = readSteeringFile(paths.project);
  const content = text && digest(text);
  if (content === ledger.state.operator.steeringFile) return;
  // The file is in no tree, so the ledger holds the only record of what it said.
  ledger.record({ type: "steering-file", content, betweenRuns, text: clip(text, TEXT_KEPT) || undefined });
}

/** Runs an agent, and puts STEERING.md back if it is gone afterwards, as after `git clean`. No tree holds that file. */
export async function keepingSteeringFile<Result>(run: Run, call: () => Promise<Result>): Promise<Result> {
  const file = join(run.paths.project, STEERING_FILE);
  // Beside a worktree the checkout stays the user's, and so does a deletion there.
  const stats = run.workspace.record.isolation === "worktree" ? undefined : statSync(file, { throwIfNoEntry: false });
  const bytes = stats?.isFile() && stats.size <= SIZE_LIMIT ? readFileSync(file) : undefined;
  try {
    return await call();
  } finally {
    if (bytes && !existsSync(file)) writeWhole(file, bytes);
  }
}
