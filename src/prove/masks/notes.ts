import { relative } from "node:path";
import type { Mask } from "../../ledger/events.ts";
import { withSlashes } from "../../system/files.ts";
import { plain } from "../../system/text.ts";
import { lineOf, type Place } from "./state.ts";

export const MOST_FINDINGS = 20;

/** Collects masks and what could not be seen, each once. */
export class Notes {
  readonly masks = new Map<string, Mask>();
  readonly unseen = new Set<string>();
  private readonly cwd: string;

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  private where(at: Place): Pick<Mask, "file" | "line"> {
    return at.source.file ? { file: withSlashes(relative(this.cwd, at.source.file)), line: lineOf(at) } : {};
  }

  mask(at: Place, { message, repair }: Pick<Mask, "message" | "repair">): void {
    const mask = { ...this.where(at), message: plain(message), repair: plain(repair) };
    this.masks.set(JSON.stringify(mask), mask);
  }

  note(at: Place, what: string): void {
    if (this.unseen.size >= MOST_FINDINGS) return;
    const { file, line } = this.where(at);
    this.unseen.add(plain(file ? `${what} (${file}:${line})` : what));
  }
}
