import type { LineRule, Runner, Tally } from "proofloop/sdk";
import { PUBLISHES, word } from "./support/commands.ts";
import { after, outOf } from "./support/counts.ts";
import { ASKS_FOR_TESTS, JUNIT, NOT_SEARCHED } from "./support/jvm.ts";

/** Surefire's JUnit XML says more, and takes the place of this where it is found. */
function results(tally: Tally): LineRule[] {
  let resultsSeen = false;
  const onTotal = (text: string): void => {
    if (!resultsSeen && tally.isOpen) return;
    tally.close(outOf(after(text, "Tests run"), after(text, "Failures|Errors"), after(text, "Skipped")));
    resultsSeen = false;
  };
  return [
    [/^(?:\[INFO\] )? T E S T S$/, () => tally.open()],
    [/^(?:\[INFO\] )?Results ?:$/, () => (resultsSeen = true)],
    // The line of each class goes on with its time.
    [/^(?:\[\w+\] )?(Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+)(?:, Flakes: \d+)?$/, onTotal],
    [/^\[INFO\] (?:Tests are skipped|No tests to run)\.$/, () => tally.close({})],
  ];
}

const SETTINGS = String.raw`skip(?:Tests|ITs|Exec)|(?:maven\.test|surefire|failsafe|it)\.(?![\w.-]*[vV]ersion)[\w.]+|test|groups|excludedGroups|enableAssertions|test(?:FailureIgnore|SourceDirectory|Excludes|Includes)`;

export const maven: Runner = {
  ...JUNIT,
  name: "maven",
  programs: ["mvn"],
  aliases: ["mvnw"],
  needs: ["pom.xml"],
  checks: [
    { kind: "all", command: word("verify|install|package") },
    { kind: "test", command: word("test") },
    { kind: "named", command: word(String.raw`(?:[^-\s]\S*)?(?:[tT]est|[cC]heck|compile|lint)`), needs: [] },
  ],
  hidesFailure: ["-fn", "--fail-never", "-Dmaven.test.failure.ignore", "-DtestFailureIgnore"],
  checksNothing: ["-DskipTests", "-Dmaven.test.skip"],
  narrows: / (?:-pl|-Dtest)[ =]/,
  unsafe: `${PUBLISHES}|spotless:apply`,
  asksForTests: ASKS_FOR_TESTS,
  results,
  messages: { start: /<<< (?:FAILURE|ERROR)!$/, end: /^\[INFO\]/ },
  reports: {
    files: ["**/target/{surefire,failsafe}-reports/TEST-*.xml", ...NOT_SEARCHED],
    marks: ["pom.xml"],
    announced: /^\[INFO\] BUILD (?:SUCCESS|FAILURE)/,
  },
  // Surefire keeps no results between builds, but the build cache extension does.
  cache: {
    env: { MAVEN_OPTS: "-Dmaven.build.cache.skipCache=true" },
    separator: " ",
    reported: /Skipping plugin execution (?<cached>\(cached\)): (?<name>surefire|failsafe):/,
  },
  settings: [...JUNIT.settings, "maven.config", ".mvn/jvm.config"],
  manifests: [
    {
      files: ["pom.xml"],
      parts: [
        String.raw`<(${SETTINGS})\s*>[^]*?</\1\s*>`,
        // The plugin's version and its dependencies are not settings.
        String.raw`<(configuration|executions)\b(?<=maven-(?:surefire|failsafe)-plugin\s*</artifactId>(?:(?!</plugin>)[^]){0,5000})[^]*?</\1\s*>`,
        /<module>[^<]*<\/module>(?<=test[^<]*<\/module>)/,
      ],
      comments: /<!--[\s\S]*?-->/,
    },
  ],
};
