import { createHash } from "node:crypto";

export const sha256 = (data: string | Uint8Array): string => createHash("sha256").update(data).digest("hex");

/** A short name for a value, by its JSON. */
export const digest = (value: unknown): string => sha256(JSON.stringify(value)).slice(0, 16);
