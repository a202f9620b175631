import { join } from "node:path";
import type { Detector, Source } from "proofloop/sdk";
import { provided } from "../host/registry.ts";
import { which } from "../system/processes/which.ts";
import { shellWord } from "../system/text.ts";
import { Folder, type Unreadable } from "./folder.ts";
import { detectIn } from "./project.ts";
import type { RankedCheck } from "./rank.ts";
import { callsIn } from "./shell.ts";
import { weigh } from "./weigh.ts";

export interface DiscoveredCheck extends RankedCheck {
  /** Whether every program that the command itself names can be started. */
  installed: boolean;
}

export interface Discovery {
  /** Best first. */
  checks: DiscoveredCheck[];
  unreadable: Unreadable[];
}

const PART_LIMIT = 12;
/** The most that one mention of an unknown command gives. */
const GUESSED = 0.5;
const GROUP = /^(packages|pkgs|apps|services|libs|crates)$/;
const NO_PART =
  /^([._-].*|node_modules|vendor|third[_-]party|deps|extern(al)?|examples?|samples?|demos?|templates?|fixtures?|docs?|website|tests?|spec|bench\w*|tools?|scripts?|build|dist|target|venv)$/i;

export const runsTests = ({ kind }: RankedCheck): boolean => kind === "test" || kind === "all";

const isInstalled = (command: string, root: string): boolean =>
  callsIn(command).every(({ words: [program = ""], folder }) => which(program, join(root, folder)) !== undefined);

/** `declared` says that the folder has a manifest or a file of tasks. */
async function discoverIn(folder: Folder, detectors: Detector[]): Promise<Discovery & { declared: boolean }> {
  const results = await Promise.all(detectors.map((detector) => detectIn(folder, detector)));
  const checks = weigh(results, folder).map((check) => ({
    ...check,
    installed: isInstalled(check.command, folder.root),
  }));
  const declared = results.some(({ checks, tasks }) => checks.length + tasks.length > 0);
  return {
    checks,
    declared,
    unreadable: [...folder.unreadable.values(), ...results.flatMap(({ failure }) => failure ?? [])],
  };
}

/** The folders that may be projects of their own. Many side by side are a collection, and no one of them speaks for it. */
function partsOf(folder: Folder): string[] {
  const inside = (path: string): string[] =>
    [...folder.list(path)].flatMap(([name, type]) => (type === "folder" && !NO_PART.test(name) ? name : []));
  const parts = inside("").flatMap((name) =>
    GROUP.test(name) ? inside(name).map((inner) => `${name}/${inner}`) : name,
  );
  return parts.length > PART_LIMIT ? [] : parts;
}

/** The best test of a folder below the root, as it is run from the root. */
async function discoverPart(root: string, name: string, detectors: Detector[]): Promise<Discovery> {
  const { checks, unreadable } = await discoverIn(new Folder(join(root, name)), detectors);
  const moved = <Place extends Source>(place: Place): Place => ({ ...place, file: `${name}/${place.file}` });
  const [best] = checks.filter((check) => runsTests(check) && check.confidence >= 0.5);
  const command = `cd ${shellWord(name)} && ${best?.command}`;
  return {
    checks: best
      ? [
          {
            ...best,
            command,
            source: moved(best.source),
            agreeing: best.agreeing.map(moved),
          },
        ]
      : [],
    unreadable: unreadable.map(moved),
  };
}

/** Finds the checks of the project in `root`, without running any of its code. */
export async function discover(root: string): Promise<Discovery> {
  const detectors = (await provided("detectors")).map(({ member }) => member);
  const folder = new Folder(root);
  const { declared, ...own } = await discoverIn(folder, detectors);
  const isFirm = ({ command, confidence }: RankedCheck): boolean =>
    !command.startsWith("cd ") && (declared || confidence > GUESSED);
  if (own.checks.some((check) => runsTests(check) && isFirm(check))) return own;
  const parts = await Promise.all(partsOf(folder).map((name) => discoverPart(root, name, detectors)));
  const known = new Set(own.checks.map(({ command }) => command));
  const inParts = parts.flatMap(({ checks }) => checks);
  // Where the root has no project of its own, the only one below it speaks for the whole.
  const share = inParts.length === 1 && !declared ? 1 : 0.5;
  const tests = [
    ...own.checks.filter(runsTests),
    ...inParts
      .filter(({ command }) => !known.has(command))
      .map((check) => ({ ...check, confidence: check.confidence * share })),
  ];
  const unreadable = [own, ...parts].flatMap((part) => part.unreadable);
  return {
    checks: [...tests.sort((a, b) => b.confidence - a.confidence), ...own.checks.filter((check) => !runsTests(check))],
    unreadable: [...new Map(unreadable.map((entry) => [`${entry.file} ${entry.detector}`, entry])).values()],
  };
}
