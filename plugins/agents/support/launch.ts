export const hasFlag = (args: string[], ...flags: string[]): boolean =>
  args.some((arg) => flags.includes(arg.split("=")[0] ?? ""));

/** Some agents attach the file that `@name` mentions, and a prompt quotes text that nobody vouches for. */
export function literal(prompt: string, mention: RegExp): string {
  const escaped = prompt.replace(mention, "\\@");
  return escaped === prompt ? prompt : `In this message "\\@" stands for a plain at sign.\n\n${escaped}`;
}
