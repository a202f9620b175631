// What is known of checks and would not fit a ledger line. The ledger has its hash, and the vault has the rest.

import { join } from "node:path";
import type { Learned } from "../../prove/noise/noise.ts";
import { Noise } from "../../prove/noise/noise.ts";
import type { CommandSpec } from "../../system/command.ts";
import { readTextIfPresent, writeWhole } from "../../system/files.ts";
import { digest } from "../../system/hash.ts";
import type { Paths } from "../../system/loop-paths.ts";
import type { Journal } from "../journal.ts";
import { campaignOf } from "../journal.ts";

const fileOf = ({ vault }: Pick<Paths, "vault">, record: string): string => join(vault, "baselines", `${record}.json`);

/** Returns the name under which it can be read. */
export function writeRecord(paths: Pick<Paths, "vault">, value: unknown): string {
  const record = digest(value);
  writeWhole(fileOf(paths, record), JSON.stringify(value));
  return record;
}

/** Undefined if it is gone, or has been altered. */
export function readRecord<Value>(paths: Pick<Paths, "vault">, record: string | undefined): Value | undefined {
  const text = record && readTextIfPresent(fileOf(paths, record), 1e9);
  const value: Value | undefined = text ? JSON.parse(text) : undefined;
  return value && digest(value) === record ? value : undefined;
}

/** What this campaign has learned of the noise in a check's failures. It is saved when it is disposed of. */
export function noiseOf(journal: Journal, command: CommandSpec, folder = journal.paths.vault): Noise & Disposable {
  const [file, { startedAt }] = [join(folder, "noise", `${digest(command)}.json`), campaignOf(journal)];
  const saved: { campaign?: string; learned?: Learned } = JSON.parse(readTextIfPresent(file, 1e9) ?? "{}");
  const noise = new Noise(saved.campaign === startedAt ? saved.learned : undefined, journal.ledger.redact);
  const save = (): void => {
    if (noise.learned.seen.length > 0)
      writeWhole(file, JSON.stringify({ campaign: startedAt, learned: noise.learned }));
  };
  return Object.assign(noise, { [Symbol.dispose]: save });
}
