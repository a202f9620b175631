import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { GOAL_LIMIT } from "../../contract/goal-criterion.ts";
import { aimText, figureSource, type Measure, measureOf } from "../../contract/measure.ts";
import type { Criterion } from "../../contract/schema.ts";
import { formatCommand } from "../../system/command.ts";
import { messageOf } from "../../system/errors.ts";
import { readText } from "../../system/files.ts";
import { clip, fenced } from "../../system/text.ts";

export interface ContextFile {
  path: string;
  text: string;
}

/** A titled part of a prompt, or nothing if it has no body. */
export const part = (title: string, ...body: (string | false | undefined)[]): string =>
  body.some(Boolean) ? `## ${title}\n\n${body.filter(Boolean).join("\n\n")}` : "";

export const prompt = (...parts: string[]): string => `${parts.filter(Boolean).join("\n\n")}\n`;

export const bullets = (lines: (string | false | undefined)[]): string =>
  lines.flatMap((line) => (line ? [`- ${line}`] : [])).join("\n");

/** Text that came from a program or an agent, bounded and fenced so that it cannot pass for an instruction. */
export const quoted = (text: string, limit: number): string => fenced(clip(text, limit));

export const goalPart = (goal: string): string => part("Goal", clip(goal, GOAL_LIMIT));

const measureLine = (measure: Measure | undefined): string | undefined =>
  measure &&
  clip(
    `Measure: ${formatCommand(measure.command)}\n  Its figure is ${figureSource(measure)}, and must be ${aimText(measure.aim)}.`,
    3000,
  );

export const criterionLines = ({ claim, check, mustPass, failsIf, ...keys }: Criterion): string =>
  bullets([
    `Claim: ${clip(claim, 24_000).replace(/\n(?=.)/g, "\n  ")}`,
    check && `Check: ${clip(formatCommand(check), 2000)}`,
    measureLine(measureOf(keys)),
    !!mustPass?.length &&
      `These tests must pass, while older failures of others may stay: ${clip(mustPass.join("; "), 2000)}`,
    mustPass?.length === 0 && "Its new tests must pass, while older failures of others may stay.",
    failsIf && `It fails if: ${clip(failsIf, 4000)}`,
  ]);

export const contextPart = (files: ContextFile[]): string =>
  part("Read first", ...files.map(({ path, text }) => `${path}:\n${quoted(text, Math.floor(20_000 / files.length))}`));

/** Each file from `directory`, or from the user's `project` if it is in no commit. */
export function readContext(paths: string[], directory: string, project: string): ContextFile[] {
  return paths.map((path) => {
    try {
      return { path, text: readText(resolve(existsSync(resolve(directory, path)) ? directory : project, path)) };
    } catch (error) {
      return { path, text: `[could not be read: ${messageOf(error)}]` };
    }
  });
}
