import { oneLine } from "../system/text.ts";

/** A claim's first paragraph, which for an item of a work list is its title. */
export const headline = (claim: string, limit?: number): string => oneLine(claim.split("\n\n", 1)[0] ?? "", limit);
