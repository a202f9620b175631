import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";

export type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const valueAt = (root: unknown, keys: string[]): unknown =>
  keys.reduce((value, key) => (isTable(value) && Object.hasOwn(value, key) ? value[key] : undefined), root);

/** TOML or JSONC, by the file's name. An error never quotes the text, which may hold a secret. */
export function parseSettings(file: string, text: string): Table {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = file.endsWith(".toml")
      ? parseToml(text, { integersAsBigInt: "asNeeded" })
      : parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch (error) {
    throw new Error(error instanceof TomlError ? `line ${error.line}: invalid TOML` : "nested too deeply");
  }
  const [first] = errors;
  if (first)
    throw new Error(`line ${text.slice(0, first.offset).split("\n").length}: ${printParseErrorCode(first.error)}`);
  if (value === undefined || isTable(value)) return value ?? {};
  throw new Error("not an object");
}
