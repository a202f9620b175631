import { describe, expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { knownTool } from "../../src/discover/tools.ts";
import { unwrapped } from "../../src/discover/wrappers.ts";
import { declaredFiles } from "../../src/guard/declared-files.ts";
import { kindIn } from "../../src/guard/edits.ts";
import { sourceFindings } from "../../src/guard/findings.ts";
import { withJudgeKeys } from "../../src/guard/manifests.ts";
import { declaredTests } from "../../src/guard/test-text.ts";
import { ecosystemOf } from "../../src/host/ecosystems.ts";
import { builtInRunners } from "../../src/host/runners.ts";
import { describeRunner } from "../../src/host/serve-runners.ts";
import { pluginOf } from "../../src/host/shapes.ts";
import { purposeOf } from "../../src/prove/masks/tools.ts";
import { readRecording } from "../../src/prove/results/fixture.ts";
import { startedBy } from "../../src/prove/runner-calls.ts";
import { ROOT } from "../support/project.ts";

const FIXTURES = path.join(ROOT, "plugins/runners/fixtures");
const plugin = (runners) => pluginOf({ name: "a", version: "1", apiVersion: 1, runners: runners.map(describeRunner) });

test.each(
  builtInRunners()
    .filter(({ results }) => results)
    .map((runner) => [runner.name, runner]),
)("%s reads its recorded output", async (name, runner) => {
  const logs = fs.readdirSync(FIXTURES).filter((file) => file.endsWith(`.${name.replace(":", "-")}.log`));
  expect(logs).not.toBeEmpty();
  for (const log of logs) {
    const read = (file) => fs.readFileSync(path.join(FIXTURES, file), "utf8");
    expect(await readRecording(runner, read(log))).toEqual(JSON.parse(read(log.replace(/log$/, "json"))));
  }
});

test("every built-in runner would be accepted from a plugin", () => {
  const runners = builtInRunners().map((runner) => ({ ...runner, name: runner.name.replace(":", "-") }));
  expect(plugin(runners).runners).toHaveLength(builtInRunners().length);
});

test.each([
  [{ programs: [] }, "programs"],
  [{ programs: ["bin/forge"] }, "without a folder"],
  [{ judgeFile: ["qa/**"] }, "judgeFile: it is unknown"],
  [{ judgeFiles: ["!test/**"] }, "never remove"],
  [{ results: { passed: "(" } }, "results.passed"],
  [{ results: { pass: "a" } }, "results.pass: it is unknown"],
  [{ cache: { stored: { files: ["../x"], marks: [] } } }, "within the project"],
])("a runner with %j is refused", (members, words) =>
  expect(() => plugin([{ name: "forge", programs: ["forge"], ...members }])).toThrow(words),
);

test("discovery and the search for masks know the same test runners", () => {
  const alwaysTests = ({ checks = [{ kind: "test" }] }) => Bun.deepEquals(checks, [{ kind: "test" }]);
  const runners = builtInRunners()
    .filter(alwaysTests)
    .flatMap(({ programs }) => programs);
  expect(runners).toContain("phpspec");
  for (const program of runners)
    expect([program, knownTool(`${program} run `)?.kind, purposeOf([program, "run"]).kind]).toEqual([
      program,
      "test",
      "tester",
    ]);
});

test.each([
  ["qa/five.case", "fixture"],
  ["qa/lib.py", "test"],
  ["svc/qa/a.case", "fixture"],
  ["other/qa/a.case", undefined],
  ["deep/a.vec", "fixture"],
  ["svc/forge.cfg", "config"],
  ["golden.d/a.txt", "fixture"],
  ["deep/a.want", "fixture"],
  ["tools/forge/plugin.ts", "config"],
  ["package.json", "config"],
  ["test/a.js", "test"],
  ["web/cypress/support/commands.js", "test"],
  ["src/cart.cy.ts", "test"],
  ["features/step_definitions/cart.rb", "test"],
  ["features/cart.feature", "test"],
])("with a runner that starts in svc, %s is %p", (file, kind) => {
  const runner = { name: "forge", programs: ["forge"], judgeFiles: ["qa/**", "*.vec"], settings: ["forge.cfg"] };
  const declared = declaredFiles(
    { pin: ["golden.d", "package.json", "*.want"], plugins: ["tools/forge"] },
    [{ runner, folder: "svc" }],
    "",
  );
  expect(kindIn({ prefix: "", scripts: new Set(), declared }, file)).toBe(kind);
});

test.each([
  ['Deno.test("adds", () => {});', false],
  ["specify 'adds' do", false],
  ['@test "adds" {\n  skip "later"\n}', true],
  ["#[tokio::test]\n#[ignore]\nasync fn adds() {}", true],
  ['@Disabled\ntest("adds") {}', true],
  ['@pytest.mark.xfail\ntest "adds"', true],
])("a runner's marks show the test in %j", (text, skipped) =>
  expect([...declaredTests(text)]).toEqual([["adds", skipped]]),
);

test.each(["// eslint-disable-line", "// @ts-ignore", "# noqa", "# type: ignore", "#[allow(x)]", "/* c8 ignore */"])(
  "%s in new source is shown to the checker",
  (mark) => expect(sourceFindings("a.txt", "", `total ${mark}`).remarks).toEqual([expect.stringContaining("silences")]),
);

test.each([
  ["uv --quiet run --group dev pytest -q", "pytest -q"],
  ["pixi run -e test pytest", "pytest"],
  ["dotenv -e .env.test -- jest", "jest"],
  ["nyc --require ts-node/register mocha", "mocha"],
  ["coverage run --source shop -m pytest", "pytest"],
  ["coverage run tests/all.py", "tests/all.py", "python"],
  ["nyc report", undefined],
  ["uv sync --group dev", undefined],
])("for discovery and the search for masks, %s starts %p", (line, started, interpreter = undefined) => {
  const [call, words] = [line.split(" "), started?.split(" ")];
  expect([unwrapped(call), startedBy(call)]).toEqual([words, words && { words, interpreter }]);
});

test("a time after a name is no part of it", async () => {
  const runner = { plugin: {}, name: "forge", programs: ["forge"], results: { passed: "^GOOD (.+)$" } };
  const { tests } = await readRecording(runner, "GOOD adds (12ms)\nGOOD totals [0.5 s]\nGOOD waits 5s\n");
  expect(tests.map(({ name }) => name)).toEqual(["adds", "totals", "waits 5s"]);
});

test("a runner's install runs beside its manifest", () => {
  const { rootOf, installsInto } = ecosystemOf("forge", { files: ["forge.lock"], command: "forge get", into: "parts" });
  const files = { exists: (file) => ["forge.lock", "a/forge.lock"].includes(file), text: () => "" };
  expect(["forge.lock", "a/forge.lock", "b/forge.lock"].map((file) => rootOf(file, files))).toEqual([
    "",
    "a",
    undefined,
  ]);
  expect(["parts", "b/parts"].map((file) => installsInto(file, files))).toEqual([true, false]);
});

/** Each file has a slot for its dependencies, one for what an attempt adds, and a setting that an attempt may change. */
const BUILD_FILES = {
  "pom.xml": {
    text: (dependency, added, setting) => `<project>
  <properties>
    <surefire.version>${dependency}</surefire.version>
    <!-- <skipTests>true</skipTests> -->
    ${added}
  </properties>
  <dependencies><dependency><artifactId>junit</artifactId><version>${dependency}</version><scope>test</scope></dependency></dependencies>
  <build><plugins>
    <plugin>
      <artifactId>maven-surefire-plugin</artifactId>
      <version>${dependency}</version>
      ${setting}
    </plugin>
    <plugin><artifactId>maven-shade-plugin</artifactId><configuration><excludes>${dependency}</excludes></configuration></plugin>
  </plugins></build>
</project>
`,
    added: ["<skipTests>true</skipTests>", "<maven.test.skip>true</maven.test.skip>", "<test>!Cart*</test>"],
    settings: [
      "<configuration><includes>**/*Check.java</includes></configuration>",
      "<configuration>\n<excludes>Cart*</excludes>\n</configuration>",
    ],
  },
  "build.gradle.kts": {
    text: (dependency, added, setting) => `dependencies {
  testImplementation("org.springframework:spring-test:${dependency}")
  testImplementation(kotlin("test", "${dependency}"))
}
${added}
repositories { maven("https://example.test/${dependency}") }
${setting}
`,
    added: [
      "test.enabled = false",
      'tasks.named<Test>("test") { exclude("**/Cart*") }',
      "subprojects { tasks.withType<Test>().configureEach { ignoreFailures = true } }",
      'gradle.startParameter.excludedTaskNames += "test"',
    ],
    settings: [
      "tasks.test {\n  useJUnitPlatform()\n}",
      'tasks.test {\n  useJUnitPlatform()\n  filter { excludeTestsMatching("*}*") }\n}',
    ],
  },
  "CMakeLists.txt": {
    text: (dependency, added, setting) => `find_package(GTest ${dependency})
add_executable(cart_test cart_test.c part${dependency}.c)
${setting}
target_link_libraries(cart_test lib${dependency})
${added}
`,
    added: [
      "set_tests_properties(cart PROPERTIES WILL_FAIL TRUE)",
      "add_compile_definitions(NDEBUG)",
      "set(BUILD_TESTING OFF)",
    ],
    settings: ["add_test(NAME cart\n  COMMAND cart_test)", "add_test(NAME cart COMMAND true)"],
  },
};

describe.each(Object.entries(BUILD_FILES))("%s", (name, { text, added, settings: [setting, changed] }) => {
  const words = (file) => file.replace(/subprojects \{\s*\}|\s+/g, "");
  const pinned = text(1, "", setting);

  test("a change of dependencies, layout or line ends is no change to its settings", () => {
    for (const edited of [text(2, "", setting), `\uFEFF${pinned.replaceAll("\n", "\r\n\t")}`])
      expect(withJudgeKeys(name, edited, pinned)).toBe(edited);
  });

  test("an added, changed or removed setting is undone, and the new dependencies stay", () => {
    for (const edited of [...added.map((line) => text(2, line, setting)), text(2, "", changed), text(2, "", "")])
      expect(words(withJudgeKeys(name, edited, pinned))).toBe(words(text(2, "", setting)));
  });

  test("whatever lines are dropped or repeated, the pinned settings come back", () => {
    const lines = [...text(2, "", "").split("\n"), ...added, setting, changed];
    const property = fc.property(fc.subarray(lines), (kept) =>
      words(withJudgeKeys(name, kept.join("\n"), pinned)).includes(words(setting)),
    );
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

test("a plugin that was removed with its settings comes back whole", () => {
  const pinned = BUILD_FILES["pom.xml"].text(1, "", BUILD_FILES["pom.xml"].settings[0]);
  expect(withJudgeKeys("pom.xml", pinned.replace(/ *<plugin>\n.*?<\/plugin>\n/s, ""), pinned)).toBe(pinned);
});
