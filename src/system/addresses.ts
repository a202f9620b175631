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

/** The places of a credential in an address: a password that is no variable, a token in the place of the user, and a parameter. */
const CREDENTIALS = [
  /(:\/\/[^\s/:@]{0,200}:)(?![$%]?[{(<]|\$[A-Z_]+@|%s@)([^\s/"]{1,500})(?=@)/g,
  /(:\/\/)((?=[a-z_.~%-]{0,200}\d)[\w.~%-]{16,500})(?=@|:[^\s/@]{0,500}@)/gi,
  /([?&;](?:[\w-]{0,30}(?:token|secret|password|signature|api[_-]?key|access[_-]?key)|key|auth|pwd|sig)=)([\w.~%+/=-]{8,2000})(?![\w(])/gi,
];

/** For any text. */
export const hideCredentials = (text: string): string =>
  text.includes("://")
    ? text.replace(/:\/\/\S+/g, (address) =>
        CREDENTIALS.reduce((rest, place) => rest.replace(place, "$1[redacted]"), address),
      )
    : text;

const decoded = (text: string): string =>
  new URLSearchParams(`_=${text.replace(/[+&]/g, encodeURIComponent)}`).get("_") ?? text;

/** The credentials in an address, as they are written and as they are meant. */
export const credentialsIn = (address: string): string[] =>
  CREDENTIALS.flatMap((place) => [...address.matchAll(place)].flatMap(([, , value = ""]) => [value, decoded(value)]));
