import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { isTable, type Table } from "../system/tables.ts";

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
