// Recognises a check's output though its name differs from run to run. Pure.

/** `path` without its times, process ids and hashes. A short number, as in `page2.html`, names a file of its own. */
const shapeOf = (path: string): string =>
  path
    .replace(/[\da-f]+/gi, (run) => (run.replace(/\D/g, "").length < 3 ? run : "\0"))
    .replace(/\0[\0\d:._TZ-]*/g, "\0");

/** Tells whether a new file is named like one of those that checks have `created`. */
export function namedLike(created: Set<string>): (path: string) => boolean {
  const shapes = new Set([...created].map(shapeOf));
  return (path) => shapes.has(shapeOf(path));
}
