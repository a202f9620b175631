import { join } from "node:path";
import { messageOf } from "../system/errors.ts";
import { hasFileNamed, readTextIfPresent } from "../system/files.ts";
import { digest } from "../system/hash.ts";
import { clip } from "../system/text.ts";
import { STEERING_FILE } from "../workspace/stop-request.ts";
import type { Journal } from "./journal.ts";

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
export function noticeSteeringFile({ paths, ledger }: Journal, betweenRuns: boolean): void {
  const text = readSteeringFile(paths.project);
  const content = text && digest(text);
  if (content === ledger.state.operator.steeringFile) return;
  // The file is in no tree, so the ledger holds the only record of what it said.
  ledger.record({ type: "steering-file", content, betweenRuns, text: clip(text, TEXT_KEPT) || undefined });
}
