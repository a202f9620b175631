/** `text`, or its start and its end with a note between them. `missing` characters are gone from its middle already. */
export function cut(text: string, limit: number, missing = 0): string {
  if (text.length <= limit && missing === 0) return text;
  const [head, tail] = [text.slice(0, limit / 3), text.slice(-Math.ceil((2 * limit) / 3))];
  // Whole lines where there are any, since half of a secret cannot be recognised.
  const start = head.slice(0, head.lastIndexOf("\n") + 1) || head;
  const end = tail.slice(tail.indexOf("\n") + 1) || tail;
  const count = missing + text.length - start.length - end.length;
  return `${start}[${count} characters were cut here, because the output is too long]\n${end}`.toWellFormed();
}
