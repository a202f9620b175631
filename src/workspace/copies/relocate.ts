// A copy must never lead back to the checkout, so the checkout's path is rewritten wherever a copy would meet it.

import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { CommandSpec } from "../../system/command.ts";
import type { Env } from "../../system/runtime.ts";

export type Relocate = (text: string) => string;

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Rewrites the path `from` to `to`, where it stands as a path of its own. */
export function relocator(from: string, to: string): Relocate {
  const pattern = new RegExp(`(?<![\\w.~-])${escaped(from)}(?![\\w.-])(?=(?:[\\\\/]([\\w.@-]+))?)`, "g");
  // A short path such as /app also stands in text that means something else, like the route /app/login.
  const isShort = dirname(dirname(from)) === dirname(from);
  return (text) =>
    text.replace(pattern, (found: string, next: string | undefined, at: number) => {
      const isAlone = /^[\n=]?$/.test(text.charAt(at - 1)) && /^[\r\n]?$/.test(text.charAt(at + found.length));
      return !isShort || (next ? existsSync(join(from, next)) : isAlone) ? to : found;
    });
}

/** Variables that tell tools where to look, such as an activated virtual environment's, and those that `npm run` sets. */
const LOCATING = String.raw`.*PATH p?npm_.* INIT_CWD PROJECT_CWD NODE_OPTIONS VIRTUAL_ENV CONDA_PREFIX UV_PROJECT\w*
  UV_WORKING_DIR\w* CARGO_\w+_DIR GOWORK GOBIN BUNDLE_GEMFILE`;
const LOCATES = new RegExp(`^(?:${LOCATING.split(/\s+/).join("|")})$`, "i");

/** Those of them that lead into the checkout, rewritten. */
export function relocatedEnv(relocate: Relocate, env: Env = process.env): Env {
  const entries = Object.entries(env).flatMap(([name, value = ""]) =>
    LOCATES.test(name) && relocate(value) !== value ? [[name, relocate(value)]] : [],
  );
  return Object.fromEntries(entries);
}

/** The content of a text file, rewritten. Undefined if it is binary, or names no such path. */
export function relocatedBytes(bytes: Buffer, relocate: Relocate): Buffer | undefined {
  const text = !bytes.includes(0) && isUtf8(bytes) ? bytes.toString() : "";
  const rewritten = relocate(text);
  return rewritten === text ? undefined : Buffer.from(rewritten);
}

export const relocatedCommand = (command: CommandSpec, relocate: Relocate): CommandSpec =>
  typeof command === "string" ? relocate(command) : command.map((word) => relocate(word));
