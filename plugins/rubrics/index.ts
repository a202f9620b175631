import type { Rubric } from "proofloop/sdk";
import { code } from "./code.ts";

export const rubrics: Rubric[] = [code];
