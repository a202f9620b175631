// Which of the files that git ignores a maker may have worked on.
import fs from "node:fs";
import { basename, dirname, join } from "node:path";

/** A folder with more files holds installed or collected things. */
const FOLDER_LIMIT = 2000;
/** Dependencies, caches and logs. */
const UNWATCHED_FOLDER =
  /^(?:node_modules|bower_components|vendor|deps|Pods|\.?venv|site-packages|__pycache__|coverage|htmlcov|CMakeFiles|.*\.egg-info|logs?|\.(?:git|proofloop|tox|nox|gradle|yarn|turbo|nx|idea|vscode|nyc_output|terraform|claude|codex|\w*cache))$/;
const UNWATCHED_FILE = /\.(?:log|pid|lock|swp)$|^\.(?:DS_Store|\w*cache)$/;
const MARKS_UNWATCHED = ["CACHEDIR.TAG", "pyvenv.cfg", ".git"];

interface Project {
  /** The top of its repository. */
  root: string;
  /** Its path below `root`. */
  prefix: string;
}

/** git lists a folder's entries one by one if a rule such as `vendor/*` spares any of them. */
function watchedAmong({ root, prefix }: Project, listed: string[], crowded: Set<string>): string[] {
  const isWatched = (folder: string): boolean =>
    folder === "." ||
    prefix.startsWith(`${folder}/`) ||
    (!UNWATCHED_FOLDER.test(basename(folder)) &&
      !MARKS_UNWATCHED.some((mark) => fs.existsSync(join(root, folder, mark))) &&
      isWatched(dirname(folder)));
  return [...Map.groupBy(listed, (path) => dirname(path))].flatMap(([folder, paths]) => {
    if (paths.length > FOLDER_LIMIT) crowded.add(`${folder}/`);
    return !crowded.has(`${folder}/`) && isWatched(folder) ? paths : [];
  });
}

/** Loose files come first, since they are the likeliest to be someone's own. Adds to `crowded`. */
export function watchedFiles(project: Project, all: string[], crowded: Set<string>): [string, fs.Stats][] {
  const listed = watchedAmong(project, all, crowded);
  const loose = listed.filter((path) => !path.endsWith("/"));
  const inFolders = listed.flatMap((path) => {
    const found = path.endsWith("/") && !crowded.has(path) ? filesIn(project.root, path) : [];
    if (found.length > FOLDER_LIMIT) crowded.add(path);
    return crowded.has(path) ? [] : found;
  });
  return [...loose, ...inFolders].flatMap((path): [string, fs.Stats][] => {
    const stats = UNWATCHED_FILE.test(basename(path))
      ? undefined
      : ifReadable(() => fs.lstatSync(join(project.root, path)));
    return stats?.isFile() ? [[path, stats]] : [];
  });
}

function filesIn(root: string, top: string): string[] {
  const [folders, files] = [[top], [] as string[]];
  for (const folder of folders) {
    if (files.length > FOLDER_LIMIT) break;
    if (UNWATCHED_FOLDER.test(basename(folder))) continue;
    const entries = ifReadable(() => fs.readdirSync(join(root, folder), { withFileTypes: true })) ?? [];
    if (entries.some(({ name }) => MARKS_UNWATCHED.includes(name))) continue;
    for (const entry of entries) {
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else files.push(folder + entry.name);
    }
  }
  return files;
}

export function ifReadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    // Ignored folders hold other accounts' files, and files that come and go.
    return undefined;
  }
}
