// The form of a ledger line. Its last field is the SHA-256 of all that comes before that field, `prev` included.
import { sha256 } from "../system/hash.ts";
import type { Redact } from "../system/secrets.ts";
import { type Entry, LEDGER_VERSION, type LedgerEvent } from "./events.ts";

/** What the next line must follow. */
export interface Link {
  seq: number;
  hash: string;
}

export const ORIGIN: Link = { seq: 0, hash: "" };

class BrokenChain extends Error {}

const SEAL_LENGTH = ',"hash":"'.length + 64 + '"}'.length;

/** The core makes these values and compares them later, so a secret that happens to be part of one stays. */
const IDENTIFIERS = new Set(
  `type at prev id criterion criteria needs definition tree head base baseTip commit ref hash fingerprint log mark
   reason outcome verdict severity role ended problem cause by kind isolation branch created rewritten from resumed rule left key ruling source as withSecrets`.split(
    /\s+/,
  ),
);

function redacted(value: unknown, redact: Redact, key = ""): unknown {
  if (typeof value === "string") return IDENTIFIERS.has(key) ? value : redact(value);
  if (Array.isArray(value)) return value.map((item) => redacted(item, redact, key));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, redacted(item, redact, name)]));
}

export function seal(entry: Entry, previous: Link, at: Date, redact: Redact): string {
  const fields = { v: LEDGER_VERSION, seq: previous.seq + 1, at: at.toISOString(), ...entry, prev: previous.hash };
  const body = JSON.stringify(redacted(fields, redact)).slice(0, -1);
  return `${body},"hash":"${sha256(body)}"}`;
}

/** The event on `line`, if it is whole and, where `previous` is given, follows it. */
export function unseal(line: string, previous?: Link): LedgerEvent {
  const body = line.slice(0, -SEAL_LENGTH);
  if (line.slice(-SEAL_LENGTH) !== `,"hash":"${sha256(body)}"}`) throw new BrokenChain("it does not match its hash");
  const event: LedgerEvent = JSON.parse(line);
  if (event.v > LEDGER_VERSION) throw new BrokenChain(`it has format ${event.v}, which needs a newer Proofloop`);
  if (previous && (event.prev !== previous.hash || event.seq !== previous.seq + 1)) {
    throw new BrokenChain("it does not follow the line before it");
  }
  return event;
}
