// Gradle, Maven, Turborepo and Nx are slow to install and run: scripts/try-caches.mjs tries the real ones.
import { describe, expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { ReplayReader, turnCachesOff } from "../../src/prove/caches.ts";
import { Loop, ofType } from "../support/loop.ts";
import { installed, Project } from "../support/project.ts";

/** Go does not see what a child process reads or writes, so it would cache this test. It fails on run number `failing`. */
const module = (failing = 0) => ({
  "go.mod": "module shop\n\ngo 1.18\n",
  Makefile: "test:\n\tgo build $(GOFLAGS) ./...\n\tgo test ./...\n",
  "shop.go": "package shop\n\nconst Total = 1\n",
  "shop_test.go": `package shop
import ("os/exec"; "testing")
func TestTotal(t *testing.T) {
  if Total != 1 { t.Fatal("wrong total") }
  if exec.Command("sh", "-c", \`echo >> "$BOX/runs"; [ $(wc -l < "$BOX/runs") != ${failing} ]\`).Run() != nil { t.Fatal("unlucky") }
}
`,
});

describe.if(installed("go"))("go", () => {
  // With the user's build cache, the standard library is not compiled for each test.
  const env = () => ({ GOCACHE: execFileSync("go", ["env", "GOCACHE"], { encoding: "utf8" }).trim() });
  const runsIn = (project) => project.read("../box/runs").length;
  const prove = (project, check) => project.proofloop("prove", "--json", "--times", "3", "--", check);

  test.each(["go test ./...", "make test"])("`%s` really runs each time, which shows a flaky test", async (check) => {
    using project = new Project(module(3), { env: env() });
    expect([project.sh(`${check}; ${check}`), runsIn(project)]).toEqual([expect.stringContaining("(cached)"), 1]);
    const { json } = await prove(project, check);
    expect([json.problem, json.runs.map(Boolean), runsIn(project)]).toEqual(["flaky", [false, true, false], 4]);
  });

  test("nothing is compiled again", async () => {
    using project = new Project(module(), { env: env() });
    expect(project.sh("go test -x ./... 2>&1")).toMatch(/\bcompile -o .* -p shop /);
    expect((await prove(project, "go test -x ./...")).stderr).not.toMatch(/\bcompile -o .* -p shop /);
    expect(runsIn(project)).toBe(4);
  });

  test.each([
    ["env -u GODEBUG go test ./...", 1],
    ["env -u GODEBUG go test -json ./...", 1],
    ["go test ./... && go test ./...", 3],
  ])("`%s` counts only the runs that were made", async (check, count) => {
    using project = new Project(module(), { env: env() });
    const { json } = await prove(project, check);
    expect([json.green, json.runs.length, runsIn(project)]).toEqual([true, count, count]);
  });

  test("a loop's repeats are real", async () => {
    using loop = new Loop({
      project: { ...module(), "shop.go": "package shop\n\nconst Total = 2\n" },
      contract: { criteria: [{ id: "total", claim: "The total is one.", check: "go test ./...", confirm: 4 }] },
      maker: "printf 'package shop\\n\\nconst Total = 1\\n' > shop.go",
      env: env(),
    });
    const result = await loop.run();
    expect([result.json.reason, ofType(result, "proof").at(-1).runs]).toEqual(["goal-met", [0, 0, 0, 0]]);
    expect(runsIn(loop)).toBeGreaterThanOrEqual(4);
  });
});

test("the user's own settings stay", async () => {
  using project = new Project({}, { git: false });
  const own = { GODEBUG: "http2client=0", GRADLE_OPTS: "-Xmx1g", MAVEN_OPTS: "-Xss2m", OTHER: "1" };
  const env = await turnCachesOff(project.dir, own);
  for (const [name, value] of Object.entries(own)) expect(env[name]).toStartWith(value);
});

test("of Gradle's output, only the stored test results go", async () => {
  const results = "android/app/build/test-results/testDebugUnitTest/binary/results.bin";
  const kept = ["android/.gradle/x", "android/app/build/classes/A.class", `android/src/test/resources/${results}`];
  using project = new Project(Object.fromEntries([results, ...kept].map((name) => [name, ""])), { git: false });
  await turnCachesOff(project.dir);
  expect([results, ...kept].filter((name) => project.exists(name))).toEqual(kept);
});

test.each([
  [true, "> Task :app:test FROM-CACHE"],
  [true, ":integrationTest UP-TO-DATE"],
  [true, "cart:test: ok  \tshop\t(cached)"],
  [true, "cart:test: cache hit, replaying logs 3f2a"],
  [true, "> nx run cart:test  [local cache]"],
  [true, "✔  nx run cart:test  [existing outputs match the cache, left as is]"],
  [true, "[INFO] Skipping plugin execution (cached): surefire:test"],
  [false, "> Task :compileTestJava UP-TO-DATE\n> Task :testClasses UP-TO-DATE\n> Task :test"],
  [false, "> Task :test\n> Task :test UP-TO-DATE"],
  [false, "ok 1 - returns the page (cached)\nserver: cache hit"],
])("a replay is %p in %j", (replayed, output) => {
  const reader = new ReplayReader();
  for (const line of output.split("\n")) reader.line(line);
  expect(reader.replayed).toBe(replayed);
});
