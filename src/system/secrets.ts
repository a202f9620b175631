// The secrets that Proofloop knows of, and the hiding of them.

import { appendFileSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { hideCredentials } from "./addresses.ts";
import { codeOf } from "./errors.ts";
import { decodeText, readTextIfPresent } from "./files.ts";
import type { Paths } from "./loop-paths.ts";
import type { Env } from "./runtime.ts";
import { findSecretFiles, kindOfSecretFile } from "./secret-files.ts";
import { keysIn } from "./secret-patterns.ts";
import type { Secret } from "./secret-values.ts";
import { secretsInFile, secretsInVariables, spellingsOf } from "./secret-values.ts";

export type Redact = (text: string) => string;

/** A secret of the user's, which no commit may gain. */
export interface GuardedSecret {
  /** A file that holds one of these holds the secret. */
  texts: string[];
  /** The files that it was read from. An empty name stands for a variable. */
  sources: string[];
}

const FILE_LIMIT = 256_000;
const HIDDEN = "[redacted]";
/** A shorter part of a secret could be an ordinary word. */
const FRAGMENT = 12;

/** None in a pipe or in a file that the user cannot read. */
function secretsAt(file: string): Secret[] {
  try {
    const [kind, stats] = [kindOfSecretFile(file), statSync(file)];
    return kind && stats.isFile() && stats.size <= FILE_LIMIT
      ? secretsInFile(kind, decodeText(readFileSync(file)))
      : [];
  } catch (error) {
    if (!codeOf(error)) throw error;
    return [];
  }
}

const longestFirst = (texts: Iterable<string>): string[] => [...new Set(texts)].sort((a, b) => b.length - a.length);

/** Long output is cut before it gets here, which leaves a value's end at the start of a line, or its start at the end. */
function hideCutOff(line: string, value: string): string {
  const end = line.indexOf(value.slice(-FRAGMENT)) + FRAGMENT;
  const rest = end >= FRAGMENT && value.endsWith(line.slice(0, end)) ? HIDDEN + line.slice(end) : line;
  const start = rest.lastIndexOf(value.slice(0, FRAGMENT));
  return start >= 0 && value.startsWith(rest.slice(start).replace(/…$/, "")) ? rest.slice(0, start) + HIDDEN : rest;
}

function hide(text: string, value: string): string {
  const rest = text.replaceAll(value, HIDDEN);
  if (!rest.includes(value.slice(0, FRAGMENT)) && !rest.includes(value.slice(-FRAGMENT))) return rest;
  return rest.replace(/.+/g, (line) => hideCutOff(line, value));
}

export const hideAll = (text: string, values: string[]): string => values.reduce(hide, text);

/** Starts with the secrets of a project and of the environment. It learns more during a run, and forgets none. */
export class Secrets {
  /** Every value, in each spelling. */
  values: string[] = [];
  private readonly users = new Map<string, GuardedSecret>();
  /** Lists the files that set-up wrote, since a later run does not set its folders up again. */
  private readonly list: string | undefined;

  constructor({ project, vault }: Pick<Paths, "project"> & Partial<Paths>) {
    this.list = vault && join(vault, "secret-files");
    this.learnVariables(process.env);
    for (const file of [...findSecretFiles(project), ...this.listed()]) this.guard(secretsAt(file), file);
  }

  /** Hides the known values, and nothing that only looks like a secret. */
  readonly hideKnown: Redact = (text) => hideAll(text, this.values);

  /** Also hides the credentials in addresses, and whatever has the form of a key. */
  readonly redact: Redact = (text) => {
    const rest = this.hideKnown(text);
    return hideCredentials(hideAll(rest, longestFirst(keysIn(rest))));
  };

  guarded(): GuardedSecret[] {
    return [...this.users.values()];
  }

  learnVariables(env: Env): void {
    this.guard(secretsInVariables(env), "");
  }

  /** After set-up has run in `folder`. What it wrote there is the user's. */
  learnInstalled(folder: string): void {
    const listed = new Set(this.listed());
    for (const file of findSecretFiles(folder, { tracked: false })) {
      const known = new Set(this.values);
      const news = secretsAt(file).filter(({ value }) => !known.has(value));
      this.guard(news, file);
      if (news.length > 0 && this.list && !listed.has(file)) appendFileSync(this.list, `${file}\n`);
    }
  }

  /** Hides the values in files that a maker wrote. It may use them as it likes. */
  learnMakers(files: string[]): void {
    this.hide(files.flatMap(secretsAt));
  }

  private guard(secrets: Secret[], source: string): void {
    this.hide(secrets);
    for (const { value, telltales } of secrets.filter(({ telltales }) => telltales.length > 0)) {
      const { texts = [], sources = [] } = this.users.get(value) ?? {};
      this.users.set(value, {
        texts: [...new Set([...texts, ...telltales.flatMap(spellingsOf)])],
        sources: [...new Set([...sources, source])],
      });
    }
  }

  private hide(secrets: Secret[]): void {
    if (secrets.length > 0)
      this.values = longestFirst([...this.values, ...secrets.flatMap(({ value }) => spellingsOf(value))]);
  }

  private listed(): string[] {
    return (this.list && readTextIfPresent(this.list)?.split("\n").filter(Boolean)) || [];
  }
}

export const redactorFor = (project: string): Redact => new Secrets({ project }).redact;
