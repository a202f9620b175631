import type { Rubric } from "proofloop/sdk";
import { code } from "./code.ts";
import { data } from "./data.ts";
import { document } from "./document.ts";
import { numbers } from "./numbers.ts";
import { ops } from "./ops.ts";
import { research } from "./research.ts";

export const rubrics: Rubric[] = [code, document, data, numbers, ops, research];
