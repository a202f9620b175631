// The process between Proofloop and a program that Landlock confines.

import { dlopen, ptr } from "bun:ffi";
import { closeSync, constants, fstatSync, openSync, readdirSync, writeSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { messageOf } from "../errors.ts";
import { isBelow } from "../paths.ts";
import { type Access, accessAt, exceeds, type Rule } from "./rules.ts";

const [CREATE_RULESET, ADD_RULE, RESTRICT_SELF] = [444, 445, 446];
const [ASK_VERSION, PATH_BENEATH, NO_NEW_PRIVILEGES, O_PATH] = [1, 1, 38, 0o10000000];
const [SIGPIPE, SIGXFSZ] = [13, 25];
const [WRITE_FILE, READ_FILE, TRUNCATE] = [1 << 1, 1 << 2, 1 << 14];
/** Removing, making and moving entries of every kind. */
const CHANGE_FOLDER = 0b11_1111_1111 << 4;

const { symbols: libc } = dlopen("libc.so.6", {
  syscall: { args: ["i64", "i64", "i64", "i64", "i64"], returns: "i32" },
  prctl: { args: ["i32", "i64", "i64", "i64", "i64"], returns: "i32" },
  signal: { args: ["i32", "i64"], returns: "i64" },
  execvp: { args: ["ptr", "ptr"], returns: "i32" },
});

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // It may be entered and not listed.
    return [];
  }
}

/** A grant holds for all that lies below it. So a folder gets the least that any part of it has, and its entries the rest. */
function grants(rules: Rule[], path: string, inherited: Access): Rule[] {
  const [own, below] = [accessAt(rules, path), rules.filter((rule) => isBelow(path, rule.path))];
  const least = below.reduce((least, { access }) => (exceeds(least, access) ? access : least), own);
  const ways = new Set(below.map((rule) => relative(path, rule.path).split(sep)[0] ?? ""));
  const others = least === own ? [] : namesIn(path).filter((name) => !ways.has(name));
  return [
    ...(exceeds(least, inherited) ? [{ path, access: least }] : []),
    ...others.map((name) => ({ path: join(path, name), access: own })),
    ...[...ways].flatMap((name) => grants(rules, join(path, name), least)),
  ];
}

function allow(ruleset: number, path: string, rights: number): void {
  let file: number;
  try {
    // A link gets the rights, and not what it leads to.
    file = openSync(path, O_PATH | constants.O_NOFOLLOW);
  } catch {
    return;
  }
  const rule = Buffer.alloc(12);
  rule.writeUInt32LE(fstatSync(file).isDirectory() ? rights : rights & ~CHANGE_FOLDER);
  rule.writeInt32LE(file, 8);
  libc.syscall(ADD_RULE, ruleset, PATH_BENEATH, ptr(rule), 0);
  closeSync(file);
}

function restrict(rules: Rule[]): void {
  const version = libc.syscall(CREATE_RULESET, 0, 0, ASK_VERSION, 0);
  // The first version forbids every move between two folders.
  if (version < 2) throw new Error("it needs Linux 5.19 or later, with Landlock turned on");
  const all = READ_FILE | WRITE_FILE | CHANGE_FOLDER | (version >= 3 ? TRUNCATE : 0);
  const handled = new BigUint64Array([BigInt(all)]);
  const ruleset = libc.syscall(CREATE_RULESET, ptr(handled), handled.byteLength, 0, 0);
  for (const { path, access } of grants(rules, "/", "none")) allow(ruleset, path, access === "write" ? all : READ_FILE);
  libc.prctl(NO_NEW_PRIVILEGES, 1, 0, 0, 0);
  if (libc.syscall(RESTRICT_SELF, ruleset, 0, 0, 0) !== 0) throw new Error("the kernel refused the rules");
}

function become(command: string[]): never {
  const words = command.map((word) => Buffer.from(`${word}\0`));
  const argv = new BigUint64Array([...words.map((word) => BigInt(ptr(word))), 0n]);
  // The runtime ignores these, which the program would inherit.
  for (const signal of [SIGPIPE, SIGXFSZ]) libc.signal(signal, 0);
  libc.execvp(words[0] ?? null, argv);
  throw new Error(`${command[0]} cannot be started`);
}

/** Without a command, it only shows that the rules can be taken on. */
export function launch([rules = "[]", ...command]: string[]): never {
  try {
    restrict(JSON.parse(rules));
    if (command.length > 0) become(command);
    process.exit(0);
  } catch (error) {
    writeSync(2, `${messageOf(error)}\n`);
    process.exit(126);
  }
}
