import { type Discovery, discover } from "./discover.ts";
import { type Survey, surveyProject } from "./survey/survey.ts";

/** A project's checks and all that surrounds them. A file that neither side could read is named once. */
export async function examineProject(root: string): Promise<Discovery & Omit<Survey, "unreadable">> {
  const [discovery, survey] = await Promise.all([discover(root), surveyProject(root)]);
  const more = survey.unreadable.filter(({ file }) => !discovery.unreadable.some((entry) => entry.file === file));
  return { ...discovery, ...survey, unreadable: [...more, ...discovery.unreadable] };
}
