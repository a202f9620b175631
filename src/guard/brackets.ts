// Just enough of the languages with braces to tell where an item ends. Pure, and linear.

/** The end of the comment or string that starts at `at`, or `at` if none does. */
function endOfLiteral(text: string, at: number, rust: boolean): number {
  const past = (mark: string, from: number): number => {
    const found = text.indexOf(mark, from);
    return found < 0 ? text.length : found + mark.length;
  };
  const char = text[at];
  if (text.startsWith("//", at)) return past("\n", at);
  if (text.startsWith("/*", at)) return past("*/", at + 2);
  if (rust) {
    const literal = (pattern: RegExp): RegExpExecArray | null => pattern.exec(text.slice(at, at + 16));
    const raw = char === "r" && literal(/^r(#*)"/);
    if (raw) return past(`"${raw[1]}`, at + raw[0].length);
    // An apostrophe may also start a lifetime.
    if (char === "'") return at + (literal(/^'(?:\\.[^']*|[^'\\])'/u)?.[0].length ?? 0);
  }
  if (char !== '"' && char !== "'" && char !== "`") return at;
  const oneLine = !rust && char !== "`";
  let end = at + 1;
  while (end < text.length && text[end] !== char && !(oneLine && text[end] === "\n")) end += text[end] === "\\" ? 2 : 1;
  return Math.min(end + 1, text.length);
}

/** `text` with spaces in place of its comments and strings, so that what is left is code at the same offsets. */
export function codeOnly(text: string, rust: boolean): string {
  const parts: string[] = [];
  let copied = 0;
  for (let at = 0; at < text.length; at++) {
    const end = /[/"'`r]/.test(text.charAt(at)) ? endOfLiteral(text, at, rust) : at;
    if (end === at) continue;
    parts.push(text.slice(copied, at), text.slice(at, end).replace(/[^\n]/g, " "));
    copied = end;
    at = end - 1;
  }
  return parts.join("") + text.slice(copied);
}

/** Where the item that starts at `start` of `code` ends: after its block, or after its semicolon. */
export function endOfItem(code: string, start: number): number {
  let depth = 0;
  for (let at = start; at < code.length; at++) {
    const char = code.charAt(at);
    if ("([{".includes(char)) depth++;
    if (")]}".includes(char) && --depth < 0) return at;
    if (depth === 0 && (char === "}" || char === ";")) return at + 1;
  }
  return code.length;
}
