const HIDDEN = "(hidden)";

/** A remote's address without the parts that may hold a credential: its user, password, query and fragment. */
export function withoutCredentials(url: string): string {
  const scheme = url.match(/^[a-z][\w+.-]{0,30}:\/\//i)?.[0] ?? "";
  const rest = url.slice(scheme.length);
  const [start, query] = [rest.lastIndexOf("@") + 1, rest.search(/[?#]/)];
  // A helper's address is a command line. An "@" after a "?" may end a password or lie in a query.
  if (/^[\w+.-]{1,30}::/.test(url) || (query >= 0 && query < start)) return HIDDEN;
  return scheme + rest.slice(start, query < 0 ? undefined : query);
}
