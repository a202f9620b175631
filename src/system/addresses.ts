// Keeps the credentials in an address out of what is shown or stored.

/**
 * For showing only: without the user, password, query and fragment, in however broken an address.
 * Undefined where no part is certain to be harmless.
 */
export function withoutCredentials(address: string): string | undefined {
  const scheme = address.match(/^[\w+:.-]{1,30}:\/\//)?.[0] ?? "";
  const rest = address.slice(scheme.length);
  const [start, query] = [rest.lastIndexOf("@") + 1, rest.search(/[?#]/)];
  // The address of a git helper is a command line. An "@" after a "?" may end a password or lie in a query.
  if (/^[\w+.-]{1,30}::/.test(address) || (query >= 0 && query < start)) return undefined;
  return scheme + rest.slice(start, query < 0 ? undefined : query);
}

/** An address that git can still clone, so its path stays whole, and so does the user that ssh needs. */
export const withoutLogin = (address: string): string => address.replace(/^((?!ssh:)[a-z]+:\/\/)[^/]*@/i, "$1");

/** For any text, in which only `://user:password@` is sure to be an address. */
export const hidePasswords = (text: string): string =>
  text.replace(/(:\/\/[^\s/:@]{0,200}:)[^\s/@]{1,500}@/g, "$1[redacted]@");
