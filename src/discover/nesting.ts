const NESTING_LIMIT = 500;
const MARKS = new RegExp(`[()[\\]{}]|^(?:> ?){${NESTING_LIMIT + 1}}`, "gm");

/** Refuses text whose brackets or quotations would drive a parser too deep. */
export function refuseDeepNesting(text: string): void {
  let depth = 0;
  for (const [mark] of text.matchAll(MARKS)) {
    depth = "([{".includes(mark) ? depth + 1 : Math.max(0, depth - 1);
    if (depth > NESTING_LIMIT || mark.length > 1) throw new Error(`It nests more than ${NESTING_LIMIT} levels deep.`);
  }
}
