/** The module is loaded on first use, which a green `prove` never reaches. */
export const sha256 = (data: string | Uint8Array): string =>
  process.getBuiltinModule("node:crypto").createHash("sha256").update(data).digest("hex");

/** A short name for a value, by its JSON. */
export const digest = (value: unknown): string => sha256(JSON.stringify(value)).slice(0, 16);
