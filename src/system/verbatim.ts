// For adding to a file of the user's, of which nothing else may change.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { writeWhole } from "./files.ts";

/** With its byte order mark and its line ends, or empty if there is no such file. Throws unless it is UTF-8. */
export const readVerbatim = (file: string): string =>
  existsSync(file) ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file)) : "";

/** A link stays a link, and a private file stays private. */
export const writeInPlace = (file: string, text: string): void =>
  existsSync(file) ? writeFileSync(file, text) : writeWhole(file, text);
