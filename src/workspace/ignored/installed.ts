// Tells an edit inside an installed package from an installation, by the files' times.
import { lstatSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { globSync } from "tinyglobby";

const HOMES = /^(?:node_modules|\.?venv)$/;
const NPM_PACKAGE = /^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/]+\//;
const SITE_PACKAGES = /^.*\/site-packages\//;

/** The files that an installation of the package at `path` would have written. */
function recordsOf(root: string, path: string): string[] {
  const [npm, site] = [NPM_PACKAGE.exec(path)?.[0], SITE_PACKAGES.exec(path)?.[0]];
  if (npm) return basename(npm).startsWith(".") ? [] : [`${npm}package.json`];
  const names = site ? readdirSync(join(root, site)) : [];
  return names.filter((name) => name.endsWith(".dist-info")).map((name) => `${site}${name}/RECORD`);
}

/** The code in the `ignored` folders that was written between two times, in packages that were installed before. */
export function editedPackages(root: string, ignored: string[], from: number, to: number): string[] {
  const statsOf = (path: string) => lstatSync(join(root, path), { throwIfNoEntry: false });
  const isOld = (path: string): boolean => (statsOf(path)?.ctimeMs ?? from) < from;
  const walk = { dot: true, followSymbolicLinks: false };
  return ignored
    .filter((folder) => folder.endsWith("/") && HOMES.test(basename(folder)))
    .flatMap((folder) =>
      globSync("**/*.{js,cjs,mjs,py}", { cwd: join(root, folder), ...walk }).map((path) => folder + path),
    )
    .filter((path) => {
      const written = statsOf(path)?.mtimeMs ?? 0;
      const records = written > from && written <= to ? recordsOf(root, path) : [];
      return records.length > 0 && records.every(isOld);
    });
}
