// Tells the secrets among a project's settings from its ordinary values. Pure.

import { credentialsIn } from "./addresses.ts";
import type { Env } from "./runtime.ts";
import { util } from "./runtime.ts";
import type { SecretFileKind } from "./secret-files.ts";
import { keysIn } from "./secret-patterns.ts";

export interface Secret {
  value: string;
  /** The texts that nobody writes by chance: the value, or for one like `swordfish` the value after its name. */
  telltales: string[];
}

type Setting = [name: string, value: string];

/** A name that has to do with secrets, as TOKEN_STORE has. */
const SECRET_WORD =
  /secret|token|passw|passphrase|credential|private|(?:^|_)(?:(?:api)?key|pass|auth|dsn|pat|salt)(?:_|$)/;
/** A name whose value is one, as in API_TOKEN, MYSQL_PWD or DB_PASSWORD_PROD. */
const SECRET_NAME =
  /(?:secret|token|password|passwd|passphrase|credentials?|(?:api|access|secret|private)key|._pwd|(?:^|_)(?:key|pass|auth|pat|salt))(?:_?(?:\d|base|b64|value|prod|production|live|staging|dev|test|local|old|new))*$/;
/** The key of a table or a cache. */
const LOOKUP_KEY = /(?:cache|sort|partition|primary|foreign|storage|cookie|session|routing|object|project)_key$/;
/** Under such a name a plain word is no secret, as in GROUP_KEY=customer. */
const VAGUE_NAME = /(?<!api|access|secret|private)_(?:key|auth)$/;
const PASSWORD_WORD = /pass|pwd/;
/** The last word of a name that describes something, as in TOKEN_URL or SECRET_NAME. */
const DESCRIPTION =
  /(?:^|_)(?:ur[li]|endpoint|host|domain|path|file|dir|sock|name|user|username|email|id|sha|commit|hash|digest|version|bucket|region|type|mode|method|provider|driver|algorithm|header|prefix|scopes?|issuer|audience|ttl|length)$/;
const PUBLIC = /(?:^|_)(?:public|publishable)(?:_|$)/;
/** What stands under a secret's name on a developer's machine, and in any other text too. */
const STOCK_VALUE =
  /^(?:true|false|(?:en|dis)abled|required|optional|undefined|default|development|production|staging|testing|localhost|password|secret|postgres(?:ql)?|mariadb|rabbitmq|minioadmin|docker|example|sample|unused|bearer)$/i;
const PLACEHOLDER = /^<.*>$|^your[-_ ]|change[-_ ]?(?:me|this|it)|replace[-_ ]?me|placeholder|(?:^|[-_])[x*]{4,}$/i;
const REFERENCE = /^\$\w+$|\$[{(]|^`|^\{\{/;
const PATH = /^(?:~|\.{1,2}|\$\w+|[a-z]:)?[\\/][\w.@ \\/-]*$|^[\w./-]+\.(?:json|pem|key|p12|txt|ya?ml)$/i;

/** `apiKey` and `API-KEY` both become `api_key`. */
const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[^a-z\d]+/gi, "_")
    .toLowerCase();

const namesSecret = (words: string): boolean => SECRET_NAME.test(words) && !LOOKUP_KEY.test(words);

/** Whether a long stretch of it keeps changing between digits and letters, or between the cases, as no word does. */
const looksRandom = (value: string): boolean =>
  (value.match(/[a-z\d]{12,}/gi) ?? []).some((run) => {
    const changes = run.match(/\d(?=[a-zA-Z])|[a-zA-Z](?=\d)|[a-z](?=[A-Z])/g)?.length ?? 0;
    return changes >= Math.max(4, run.length / 5);
  });

/** A value that stands where a secret belongs. */
function presumed(value: string, name?: string): Secret[] {
  const isOrdinary = [STOCK_VALUE, PLACEHOLDER, PATH].some((form) => form.test(value));
  if (value.length < 6 || REFERENCE.test(value) || (isOrdinary && !looksRandom(value))) return [];
  const isNumber = /^[\d.]+[a-z]{0,2}$/.test(value);
  if (isNumber && value.length < 16 && name && !PASSWORD_WORD.test(wordsOf(name))) return [];
  const isGuessable =
    value.length < 16 && (isNumber || /^[a-z_ -]+$|^[A-Z][a-z]+$|^(?:password|secret|test|admin)\d+$/.test(value));
  if (value.length >= 8 && !isGuessable) return [{ value, telltales: [value] }];
  return [{ value, telltales: name ? ["", '"', "'"].map((quote) => `${name}=${quote}${value}`) : [] }];
}

function inAddress(words: string, address: string): Secret[] {
  const credentials = credentialsIn(address).flatMap((value) => {
    const found = presumed(value);
    // A simple password tells only as a part of its address.
    return found.map((secret) => (secret.telltales.length > 0 ? secret : { value, telltales: [address] }));
  });
  // The path of a webhook is its key.
  const parts = /hook|secret|token|private/.test(words) ? address.split(/[/?#]/).slice(3).filter(looksRandom) : [];
  return [...credentials, ...[...parts, ...keysIn(address)].flatMap((part) => presumed(part))];
}

/** Each line of a private key, but for the first of OpenSSH's, which is the same in every key. */
const privateKeyLines = (text: string): Secret[] =>
  text
    .split("-----BEGIN ")
    .filter((block) => /^[A-Z ]*PRIVATE KEY/.test(block))
    .flatMap((block) => block.split("-----END")[0]?.split(/\s|\\[rn]/) ?? [])
    .filter((line) => /^[\w+/=]{20,}$/.test(line) && !line.startsWith("b3BlbnNzaC1rZXk"))
    .map((value) => ({ value, telltales: [value] }));

const hiddenOnly = (secrets: Secret[]): Secret[] => secrets.map(({ value }) => ({ value, telltales: [] }));

/** In a file that is made for secrets, `anyName` lets a value's look speak for it. */
function inSetting([name, value]: Setting, anyName: boolean): Secret[] {
  const words = wordsOf(name);
  if (value.includes("-----BEGIN ")) return privateKeyLines(value);
  if (value.includes("\n")) return value.split("\n").flatMap((line) => inSetting([name, line.trim()], anyName));
  if (value.startsWith('{"')) return settingsIn(value).flatMap((inner) => inSetting(inner, false));
  if (value.includes("://")) return value.split(/\s+/).flatMap((address) => inAddress(words, address));
  // A connection string, such as `Server=db;Password=...`.
  const parts = [...value.matchAll(/(?:^|[; ])(?:password|pwd|\w{0,20}key)=([^; ]+)/gi)];
  if (parts.length > 0) return parts.flatMap(([, part = ""]) => presumed(part));
  const bare = value.replace(/^(?:Bearer|Basic) /, "");
  if (PUBLIC.test(words)) return namesSecret(words) ? hiddenOnly(presumed(bare, name)) : [];
  if (VAGUE_NAME.test(words) && /^[a-z_]{1,15}$/.test(bare)) return [];
  if (namesSecret(words)) return presumed(bare, name);
  if (!anyName && !SECRET_WORD.test(words)) return [];
  if (keysIn(value).length > 0 || (looksRandom(value) && !DESCRIPTION.test(words) && !PATH.test(value)))
    return presumed(bare, name);
  return !SECRET_WORD.test(words) && /secret|private|passw/i.test(value) ? hiddenOnly(presumed(value)) : [];
}

/** The `name = value` and `name: value` pairs of a text. One pattern serves every format, also in a file that is broken. */
function settingsIn(text: string): Setting[] {
  const pair =
    /(?<![\w.-])([\w.-]{1,80})["']?[ \t]{0,40}[=:](?!\/\/)[ \t]{0,40}(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'{[]\S*))/g;
  return [...text.matchAll(pair)].map(([, name = "", double, single, bare]) => [name, double ?? single ?? bare ?? ""]);
}

function settingsOf(kind: SecretFileKind, text: string): Setting[] {
  const captured = (pattern: RegExp): Setting[] =>
    [...text.matchAll(pattern)].map(([, value = ""]) => ["password", value]);
  if (kind === "netrc") return captured(/\bpassword\s+"?([^\s"]+)/g);
  if (kind === "pgpass") return captured(/^(?:[^:\n]*:){4}(.+)$/gm);
  if (kind === "key" && !text.includes("-----BEGIN ")) return captured(/^(\S+)$/gm);
  if (kind !== "env") return settingsIn(text);
  const parsed = Object.entries(util().parseEnv(text)).map(([name, value = ""]): Setting => [name, value]);
  // The parser knows nothing of a value that is commented out, or that a later line replaces.
  return [...parsed, ...settingsIn(text).filter(([name]) => /^[A-Z][A-Z\d_]*$/.test(name))];
}

export function secretsInFile(kind: SecretFileKind, text: string): Secret[] {
  const settings = settingsOf(kind, text);
  // With POSTGRES_USER=bookshop beside it, POSTGRES_PASSWORD=bookshop is the project's name.
  const names = new Set(settings.flatMap(([name, value]) => (/(?:user|name|_db|database)$/i.test(name) ? value : [])));
  const secrets = [
    ...settings.flatMap((setting) => inSetting(setting, kind === "env")),
    ...privateKeyLines(text),
    ...keysIn(text).flatMap((key) => (key.startsWith("-----") ? [] : presumed(key))),
  ].filter(({ value }) => !names.has(value) || looksRandom(value));
  return kind === "settings" ? hiddenOnly(secrets) : secrets;
}

export const secretsInVariables = (env: Env): Secret[] =>
  Object.entries(env).flatMap(([name, value = ""]) => inSetting([name, value], false));

/** A text as it is, in JSON and in an address, and in base64 from each of the three places at which it can start there. */
export function spellingsOf(text: string): string[] {
  const bytes = Buffer.from(text);
  const encoded = [0, 1, 2].map((skipped) =>
    bytes.subarray(skipped, bytes.length - ((bytes.length - skipped) % 3)).toString("base64"),
  );
  const escaped = [JSON.stringify(text).slice(1, -1), encodeURIComponent(text.toWellFormed())];
  return [...new Set([text, ...escaped, ...encoded.filter(({ length }) => length >= 12)])];
}
