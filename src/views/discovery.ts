import type { Source } from "proofloop/sdk";
import type { Discovery } from "../discover/discover.ts";
import { oneLine } from "../system/text.ts";

const COLUMN_LIMIT = 44;

const place = ({ file, line }: Source): string => oneLine(line ? `${file}:${line}` : file);

export function discoveryText({ checks, unreadable }: Discovery): string {
  const width = Math.max(0, ...checks.map(({ command }) => command.length).filter((length) => length <= COLUMN_LIMIT));
  const rows = checks.map(({ command, kind, source, agreeing, installed }) => {
    const more = agreeing.length > 0 ? ` and ${agreeing.length} more` : "";
    const missing = installed ? "" : "  (its tool is not installed)";
    return `  ${kind.padEnd(11)}${oneLine(command, 400).padEnd(width)}  ${place(source)}${more}${missing}`;
  });
  const problems = unreadable.map(({ file, problem, detector }) =>
    oneLine(detector ? problem : `Could not read ${file}: ${problem}`, 400),
  );
  const none = "No check was found. If you know one, pass it to `proofloop init --check COMMAND`.";
  return [rows.length > 0 ? "Checks, best first:" : none, ...rows, ...problems].join("\n");
}
