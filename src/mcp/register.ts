import { createScanner, findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { stringify } from "smol-toml";
import { isTable, type Table, valueAt } from "../system/tables.ts";
import { parseSettings } from "./settings.ts";

const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

/** jsonc-parser's `modify` reformats the neighbouring lines. This only inserts, as the object's first member. */
function insertMember(text: string, object: Node, name: string, value: unknown, depth: number, eol: string): string {
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const newLine = eol + unit.repeat(depth);
  const member = `${newLine}"${name}": ${JSON.stringify(value, null, unit).replaceAll("\n", newLine)}`;
  const scanner = createScanner(text);
  scanner.setPosition(object.offset + 1);
  // A comment beside the brace stays beside it.
  do scanner.scan();
  while (/^[ \t/]/.test(text.charAt(scanner.getTokenOffset())));
  const at = scanner.getTokenOffset();
  const end = object.children?.length ? "," : text[at] === "}" ? eol + unit.repeat(depth - 1) : "";
  return text.slice(0, at) + member + end + text.slice(at);
}

function inserted(file: string, text: string, key: string, name: string, entry: Table): string {
  const eol = lineEndOf(text);
  const ended = text === "" || text.endsWith("\n") ? text : text + eol;
  if (file.endsWith(".toml")) {
    return ended + (text && eol) + `${stringify({ [key]: { [name]: entry } }).trim()}\n`.replaceAll("\n", eol);
  }
  const root = parseTree(text, [], { allowTrailingComma: true });
  if (!root) return inserted(file, `${ended}{}${eol}`, key, name, entry);
  const servers = findNodeAtLocation(root, [key]);
  return servers
    ? insertMember(text, servers, name, entry, 2, eol)
    : insertMember(text, root, key, { [name]: entry }, 1, eol);
}

/** JSON settings with a `$schema`, unless they name one. Every character that was there stays. */
export function withSchema(content: string, url: string): string {
  const text = content.replace(/^\uFEFF/, "");
  const root = parseTree(text, [], { allowTrailingComma: true });
  if (!root || findNodeAtLocation(root, ["$schema"])) return content;
  return (content === text ? "" : "\uFEFF") + insertMember(text, root, "$schema", url, 1, lineEndOf(text));
}

/** The settings with one more server under `key`. Every character that was there stays. */
export function withServer(file: string, content: string, key: string, name: string, entry: Table): string {
  const text = content.replace(/^\uFEFF/, "");
  const { [key]: servers = {} } = parseSettings(file, text);
  if (!isTable(servers)) throw new Error(`${key} is not an object`);
  if (Object.hasOwn(servers, name)) {
    if (JSON.stringify(servers[name]) === JSON.stringify(entry)) return content;
    throw new Error(`another server is called "${name}"`);
  }
  const result = inserted(file, text, key, name, entry);
  if (!holds(file, result, [key, name])) throw new Error(`${key} is written inline or twice`);
  return (content === text ? "" : "\uFEFF") + result;
}

function holds(file: string, text: string, keys: string[]): boolean {
  try {
    return isTable(valueAt(parseSettings(file, text), keys));
  } catch {
    return false;
  }
}
