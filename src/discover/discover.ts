import { existsSync } from "node:fs";
import { join } from "node:path";
import type { DetectedCheck, Detector, Project } from "proofloop/sdk";
import { glob } from "tinyglobby";
import { provided } from "../host/registry.ts";
import { stepsOf } from "../system/command.ts";
import { messageOf } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { which } from "../system/which.ts";

export interface DiscoveredCheck extends DetectedCheck {
  confidence: number;
  installed: boolean;
}

export interface Discovery {
  /** Best first. */
  checks: DiscoveredCheck[];
  unreadable: { file: string; problem: string }[];
}

async function detectWith(detector: Detector, root: string): Promise<Discovery> {
  const matches = await glob(detector.files, { cwd: root, dot: true, ignore: ["**/node_modules/**", "**/.git/**"] });
  const [first] = matches;
  if (!first) return { checks: [], unreadable: [] };
  const project: Project = {
    matches,
    exists: async (path) => existsSync(join(root, path)),
    text: async (path) => readText(join(root, path)),
  };
  try {
    const checks = (await detector.detect(project)).checks.map(async (check): Promise<DiscoveredCheck> => {
      const installed = (await stepsOf(check.command)).every(([program = ""]) => which(program, root));
      return { ...check, confidence: check.confidence ?? 0.5, installed };
    });
    return { checks: await Promise.all(checks), unreadable: [] };
  } catch (error) {
    return { checks: [], unreadable: [{ file: first, problem: messageOf(error) }] };
  }
}

/** Finds the checks of the project in `root`, without running any of its code. */
export async function discover(root: string): Promise<Discovery> {
  const found = await Promise.all((await provided("detectors")).map(({ member }) => detectWith(member, root)));
  return {
    checks: found.flatMap(({ checks }) => checks).sort((a, b) => b.confidence - a.confidence),
    unreadable: found.flatMap(({ unreadable }) => unreadable),
  };
}
