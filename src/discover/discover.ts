import type { DetectedCheck, Detector } from "proofloop/sdk";
import { provided } from "../host/registry.ts";
import { stepsOf } from "../system/command.ts";
import { which } from "../system/which.ts";
import { runDetector } from "./project.ts";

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
  const found = await runDetector(detector, root);
  const checks = found.checks.map(async (check): Promise<DiscoveredCheck> => {
    const installed = (await stepsOf(check.command)).every(([program = ""]) => which(program, root));
    return { ...check, confidence: check.confidence ?? 0.5, installed };
  });
  return { checks: await Promise.all(checks), unreadable: found.unreadable };
}

/** Finds the checks of the project in `root`, without running any of its code. */
export async function discover(root: string): Promise<Discovery> {
  const found = await Promise.all((await provided("detectors")).map(({ member }) => detectWith(member, root)));
  return {
    checks: found.flatMap(({ checks }) => checks).sort((a, b) => b.confidence - a.confidence),
    unreadable: found.flatMap(({ unreadable }) => unreadable),
  };
}
