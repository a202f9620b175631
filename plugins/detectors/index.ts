import type { Detector } from "proofloop/sdk";
import { packageJson } from "./package-json.ts";

export const detectors: Detector[] = [packageJson];
