import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

/** A JUnit XML file that may belong to a run. */
export interface ReportFile {
  path: string;
  runner: "maven" | "gradle" | "junit";
  /** Written by this run. */
  fresh: boolean;
}

const FOLDERS = [".", "reports", "reports/junit", "test-results", "test-reports", "build", "build/logs", "coverage"];
const REPORT_NAME = /^(?:TEST-.*|.*(?:junit|xunit|report|result|rspec|pytest).*)\.xml$/i;
const BUILD_FILES = ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
const BUILD_REPORTS = ["**/target/{surefire,failsafe}-reports/TEST-*.xml", "**/build/test-results/*/TEST-*.xml"];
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

async function ofBuildTools(cwd: string): Promise<string[]> {
  const { glob } = await import("tinyglobby");
  const ignore = ["**/node_modules/**", "**/src/**", "**/{classes,test-classes,resources,intermediates}/**"];
  return glob(BUILD_REPORTS, { cwd, ignore, deep: 10, followSymbolicLinks: false });
}

function runnerOf(path: string): ReportFile["runner"] {
  if (/[\\/](?:surefire|failsafe)-reports[\\/]/.test(path)) return "maven";
  return /[\\/]build[\\/]test-results[\\/]/.test(path) ? "gradle" : "junit";
}

function fileAt(path: string, since: number): ReportFile[] {
  try {
    const stats = statSync(path);
    const fresh = stats.mtimeMs >= since - CLOCK_SLACK_MS && stats.mtimeMs <= Date.now() + 1000;
    return stats.isFile() && stats.size <= SIZE_LIMIT ? [{ path, runner: runnerOf(path), fresh }] : [];
  } catch {
    return [];
  }
}

/** Looks in the usual places and at the files `named`. Only a Maven or Gradle project is searched in depth. */
export async function findReportFiles(
  cwd: string,
  since: number,
  named: string[],
  buildTool: boolean,
): Promise<ReportFile[]> {
  const deep = buildTool || BUILD_FILES.some((name) => existsSync(join(cwd, name))) ? await ofBuildTools(cwd) : [];
  const paths = new Set([...named, ...inUsualFolders(cwd), ...deep.sort()].map((path) => resolve(cwd, path)));
  return [...paths].slice(0, FILE_LIMIT).flatMap((path) => fileAt(path, since));
}
