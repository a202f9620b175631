import type { LineRule, Runner, Tally } from "proofloop/sdk";
import { PUBLISHES, word } from "./support/commands.ts";
import { before, outOf } from "./support/counts.ts";
import { ASKS_FOR_TESTS, JUNIT, NOT_SEARCHED } from "./support/jvm.ts";

/** Gradle's JUnit XML says more, and takes the place of this where it is found. */
function results(tally: Tally): LineRule[] {
  const onTotal = (text: string): void => {
    tally.close(outOf(before(text, "tests?"), before(text, "failed"), before(text, "skipped")));
  };
  return [
    [/^(\d+ tests? completed, \d+ failed(?:, \d+ skipped)?)$/, onTotal],
    [/^(?:> Task )?(?::[\w.-]+)*:test (?:NO-SOURCE|SKIPPED)$/, () => tally.close({})],
  ];
}

const BUILD_FILES = ["build.gradle", "build.gradle.kts"];
const TASK = String.raw`(?:test|testTask|testOptions|(?:integration|functional)Test|compileTest\w+)`;
/** The start of a statement about a test task. `testImplementation` and its like are dependencies. */
const ABOUT_TESTS = String.raw`(?<=^|[{;])[ \t]*(?:(?:\w+\.)*${TASK}(?=\s*\{|\.(?!dependencies))|(?:\w+\.)*(?:withType|named|getByName|matching)\b(?=[^\n{]*\b(?:${TASK}|Test)\b)|(?:\w+\.)*startParameter\b)`;

export const gradle: Runner = {
  ...JUNIT,
  name: "gradle",
  programs: ["gradle"],
  aliases: ["gradlew"],
  needs: ["{build,settings}.gradle{,.kts}"],
  checks: [
    { kind: "all", command: word("check|build") },
    { kind: "test", command: word(String.raw`\S*[tT]ests?`) },
    { kind: "named", command: word(String.raw`(?:[^-\s]\S*)?(?:[cC]heck|verify|:build|lint)`), needs: [] },
  ],
  checksNothing: ["-x=test", "--dry-run"],
  narrows: /\w:\w/,
  unsafe: `${PUBLISHES}|spotlessApply|ktlintFormat`,
  asksForTests: ASKS_FOR_TESTS,
  results,
  reports: {
    files: ["**/build/test-results/*/TEST-*.xml", ...NOT_SEARCHED],
    marks: [...BUILD_FILES, "settings.gradle", "settings.gradle.kts"],
    announced: /^BUILD (?:SUCCESSFUL|FAILED)/,
    listsRetries: true,
    reused: {
      line: /^(?:> Task )?(?::(?<module>[\w.-]+))*:(?<task>[\w.-]*[tT]est[\w.-]*) (?:UP-TO-DATE|FROM-CACHE)$/,
      path: "$<module>/build/test-results/$<task>/TEST-",
      unsaid: String.raw`^(?=.*\bgradlew?\b)(?=.*\s(?:-q|--quiet)\b).*${ASKS_FOR_TESTS}`,
    },
  },
  // A test task that has lost an output is out of date, as after `cleanTest`. What was compiled stays up to date.
  cache: {
    env: { GRADLE_OPTS: "-Dorg.gradle.caching=false" },
    separator: " ",
    stored: {
      files: ["**/build/test-results/*/binary/results*.bin", ...NOT_SEARCHED],
      marks: [".gradle", ...BUILD_FILES],
    },
    reported:
      /(?:^|> Task )(?<name>(?::[\w.-]+)*:(?:test|test\w*UnitTest|[a-z]+Test))(?<cached> UP-TO-DATE| FROM-CACHE)?$/,
  },
  manifests: [
    {
      files: ["*.gradle", "*.gradle.kts"],
      parts: [String.raw`${ABOUT_TESTS}(?:[^\n{};]*\{|[^\n{};]*)`],
      comments: /(?<!\S)\/\/.*|(?<!\S)\/\*[\s\S]*?\*\//,
    },
  ],
};
