import { appended, type ResultCache } from "./result-cache.ts";

/** Surefire keeps no results between builds, but the build cache extension does. */
export const maven: ResultCache = {
  env: ({ MAVEN_OPTS }) => ({ MAVEN_OPTS: appended(MAVEN_OPTS, " ", "-Dmaven.build.cache.skipCache=true") }),
  reported: /Skipping plugin execution (?<cached>\(cached\)): (?<name>surefire|failsafe):/,
};
