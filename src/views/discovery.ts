import type { Discovery } from "../discover/discover.ts";
import { plain } from "../system/text.ts";

export function discoveryText({ checks, unreadable }: Discovery): string {
  const width = Math.max(0, ...checks.map(({ command }) => command.length));
  const rows = checks.map(({ command, kind, source, installed }) => {
    const place = source.line ? `${source.file}:${source.line}` : source.file;
    return `  ${kind.padEnd(10)}${command.padEnd(width)}  ${place}${installed ? "" : "  (its tool is not installed)"}`;
  });
  const problems = unreadable.map(({ file, problem }) => `Could not read ${file}: ${problem}`);
  return plain([rows.length > 0 ? "Checks, best first:" : "No check was found.", ...rows, ...problems].join("\n"));
}
