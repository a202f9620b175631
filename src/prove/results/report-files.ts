import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Runner } from "proofloop/sdk";
import { findFiles } from "./find-files.ts";

/** A JUnit XML file that may belong to a run. */
export interface ReportFile {
  path: string;
  /** The runner that writes it unasked. */
  runner?: Runner;
  /** Written by this run. */
  fresh: boolean;
}

const FOLDERS = [".", "reports", "reports/junit", "test-results", "test-reports", "build", "build/logs", "coverage"];
const REPORT_NAME = /^(?:TEST-.*|.*(?:junit|xunit|report|result|spec|test).*)\.xml$/i;
const SIZE_LIMIT = 64_000_000;
const FILE_LIMIT = 20_000;
/** File times come from a coarser clock than ours. */
const CLOCK_SLACK_MS = 10;

/** The XML files that a command line names. */
export const xmlFilesIn = (line: string): string[] =>
  line.split(/[\s"'=;,]|:(?![\\/])/).filter((word) => /\.xml$/i.test(word));

function inUsualFolders(cwd: string): string[] {
  return FOLDERS.flatMap((folder) => {
    try {
      const names = readdirSync(join(cwd, folder)).filter((name) => REPORT_NAME.test(name));
      return names.map((name) => join(folder, name));
    } catch {
      return [];
    }
  });
}

function fileAt(path: string, runner: Runner | undefined, since: number): ReportFile[] {
  try {
    const stats = statSync(path);
    const fresh = stats.mtimeMs >= since - CLOCK_SLACK_MS && stats.mtimeMs <= Date.now() + 1000;
    return stats.isFile() && stats.size <= SIZE_LIMIT ? [{ path, runner, fresh }] : [];
  } catch {
    return [];
  }
}

export interface Search {
  /** When the run started. */
  since: number;
  /** The files that the check or its output names. */
  named: string[];
  /** The runners that write reports unasked, and the runners that were seen to run. */
  writers: Runner[];
  seen: Set<Runner>;
}

/** Looks in the usual places and at the named files. Only the project of one of the `writers` is searched in depth. */
export async function findReportFiles(cwd: string, { since, named, writers, seen }: Search): Promise<ReportFile[]> {
  const paths = new Map<string, Runner | undefined>(
    [...named, ...inUsualFolders(cwd)].map((path) => [resolve(cwd, path), undefined]),
  );
  for (const runner of writers) {
    const { files = [], marks = [] } = runner.reports ?? {};
    if (seen.has(runner) || marks.some((name) => existsSync(join(cwd, name))))
      for (const path of await findFiles(cwd, files)) paths.set(resolve(path), runner);
  }
  return [...paths].slice(0, FILE_LIMIT).flatMap(([path, runner]) => fileAt(path, runner, since));
}
