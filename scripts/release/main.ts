import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf, Refusal } from "../../src/system/errors.ts";
import { sha256 } from "../../src/system/hash.ts";
import { buildArchive } from "./archive.ts";
import { archiveName, isTarget, TARGETS, type Target } from "./targets.ts";

const USAGE = `Usage: npm run release [-- [--out FOLDER] TARGET…]\nTargets: ${TARGETS.join(", ")}`;

function targetOf(name: string): Target {
  if (!isTarget(name)) throw new Refusal(`There is no target "${name}".`, USAGE);
  return name;
}

/** Covers every archive of this version in `out`, so that targets can be built one at a time. */
function writeChecksums(out: string): void {
  const hash = (name: string): string => sha256(readFileSync(join(out, name)));
  const present = TARGETS.map(archiveName).filter((name) => existsSync(join(out, name)));
  writeFileSync(join(out, "SHA256SUMS"), present.map((name) => `${hash(name)}  ${name}\n`).join(""));
}

function release(): void {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { out: { type: "string", default: "dist/release" }, help: { type: "boolean", short: "h" } },
  });
  if (values.help) {
    console.log(USAGE);
    return;
  }
  const targets = positionals.length > 0 ? positionals.map(targetOf) : TARGETS;
  const out = resolve(values.out);
  mkdirSync(out, { recursive: true });
  for (const target of targets) {
    buildArchive(target, out);
    writeChecksums(out);
    const file = join(values.out, archiveName(target));
    console.log(`Built ${file} (${Math.round(statSync(file).size / 1e6)} MB)`);
  }
}

try {
  release();
} catch (error) {
  console.error(messageOf(error));
  process.exit(2);
}
