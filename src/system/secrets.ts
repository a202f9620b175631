import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { hidePasswords } from "./addresses.ts";
import { readText } from "./files.ts";
import { type Env, util } from "./runtime.ts";

export type Redact = (text: string) => string;

const SECRET_NAME = /secret|token|passw|passphrase|credential|private|(?:^|_)(?:(?:api)?key|pass|auth|dsn|pat)(?:_|$)/i;

export const isEnvFile = (name: string): boolean =>
  /^\.env(?:\..+)?$|\.env$/.test(name) && !/\.(?:example|sample|template|dist)\b/.test(name);

/** Shorter values, such as `true` or `3000`, are everywhere in ordinary text and hide nothing. */
const worthHiding = (name: string, value: string): boolean => value.length >= (SECRET_NAME.test(name) ? 6 : 8);

function envFileEntries(folder: string): [string, string | undefined][] {
  return readdirSync(folder)
    .filter(isEnvFile)
    .map((name) => join(folder, name))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .flatMap((file) => Object.entries(util().parseEnv(readText(file))));
}

/** The values of the env files in `folder` and of secret-looking variables, in each spelling. */
export function secretsOf(folder: string, env: Env = process.env): string[] {
  const entries = [...envFileEntries(folder), ...Object.entries(env).filter(([name]) => SECRET_NAME.test(name))];
  const values = entries.flatMap(([name, value = ""]) => value.split("\n").filter((line) => worthHiding(name, line)));
  return [...new Set(values.flatMap((value) => [value, JSON.stringify(value).slice(1, -1)]))];
}

/** Hides those secrets, and passwords in URLs. */
export function redactorFor(folder: string, env: Env = process.env): Redact {
  const longestFirst = secretsOf(folder, env).sort((a, b) => b.length - a.length);
  return (text) => hidePasswords(longestFirst.reduce((rest, value) => rest.replaceAll(value, "[redacted]"), text));
}

/** Whether files of this name are made to hold secrets. */
export const isSecretFile = (name: string): boolean =>
  isEnvFile(name) ||
  /^(?:\.envrc|\.dev\.vars|\.netrc|\.pgpass|id_(?:rsa|ed25519|ecdsa))$|\.(?:key|p12|pfx)$/.test(name);

/** Tells whether a text holds a private key, or the value of a secret-looking variable from `folder` or the environment. */
export function secretFinder(folder: string): (text: string) => boolean {
  const values = [...envFileEntries(folder), ...Object.entries(process.env)].flatMap(([name, value = ""]) =>
    SECRET_NAME.test(name) && value.length >= 8 ? value : [],
  );
  return (text) => /-----BEGIN [A-Z ]*PRIVATE KEY-----/.test(text) || values.some((value) => text.includes(value));
}
