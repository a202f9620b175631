// Shows with the real Gradle, Maven, Turborepo and Nx that each replays a result, and that a proof runs the tests anyway.
// Usage: node scripts/try-caches.mjs [REGEX], after a build. Gradle and Maven 3.9 or later must be on PATH.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

const root = mkdtempSync(join(tmpdir(), "proofloop-caches-"));
/** Each real run of a test adds a character to this file. */
const tally = join(root, "tally");
const TEST = `public class CountTest {
  @org.junit.Test public void counts() throws Exception {
    try (java.io.Writer out = new java.io.FileWriter("${tally}", true)) { out.write("x"); }
  }
}`;
const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

const GRADLE = {
  "settings.gradle": "include 'lib'",
  "gradle.properties": "org.gradle.caching=true\norg.gradle.daemon=false",
  "lib/build.gradle": `apply plugin: 'java'
repositories { mavenCentral() }
dependencies { testImplementation 'junit:junit:4.13.2' }`,
  "lib/src/test/java/CountTest.java": TEST,
};
const MAVEN = {
  "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies></project>`,
  "src/test/java/CountTest.java": TEST,
};
const MAVEN_CACHED = {
  ...MAVEN,
  ".mvn/maven.config": `-Dmaven.build.cache.enabled=true\n-Dmaven.build.cache.location=${root}/maven-cache`,
  ".mvn/extensions.xml": `<extensions><extension><groupId>org.apache.maven.extensions</groupId>
<artifactId>maven-build-cache-extension</artifactId><version>1.2.0</version></extension></extensions>`,
};
const monorepo = (test, files) => ({
  "package.json": { name: "shop", packageManager: "npm@11.0.0", workspaces: ["packages/*"], scripts: { test } },
  "packages/cart/package.json": { name: "cart", scripts: { test: `printf x >> ${tally}` } },
  ".gitignore": ".turbo\n.nx\nnode_modules",
  ...files,
});
const TURBO = monorepo("turbo run test", { "turbo.json": { tasks: { test: {} } } });
const NX = monorepo("nx run-many -t test", { "nx.json": { targetDefaults: { test: { cache: true } } } });

/** The name, files and check; the real runs among two plain ones; and the real and the counted runs of a proof of three. */
const CASES = [
  ["gradle", GRADLE, "gradle test", [1, 3, 3]],
  [
    "gradle by make",
    { ...within("app", GRADLE), Makefile: "test:\n\tcd app && gradle -q test" },
    "make test",
    [1, 3, 3],
  ],
  ["gradle overruled", GRADLE, "gradle test --build-cache", [1, 0, 1]],
  ["maven without a cache", MAVEN, "mvn -B test", [2, 3, 3]],
  ["maven by make", { ...MAVEN_CACHED, Makefile: "test:\n\tmvn -B verify" }, "make test", [1, 3, 3]],
  ["maven overruled", MAVEN_CACHED, "env MAVEN_OPTS=-Xss2m mvn -B verify", [1, 0, 1]],
  ["turbo by npm", TURBO, "npm test", [1, 3, 3]],
  ["turbo overruled", TURBO, "env -u TURBO_FORCE npm test", [1, 0, 1]],
  ["nx by npm", NX, "npm test", [1, 3, 3]],
  ["nx overruled", NX, "env -u NX_SKIP_NX_CACHE npm test", [1, 0, 1]],
];

const env = { ...process.env, NX_DAEMON: "false", NX_NO_CLOUD: "true", TURBO_TELEMETRY_DISABLED: "1" };

/** Runs a command that must succeed, and returns its output and how often the test really ran. */
function run(cwd, program, ...args) {
  writeFileSync(tally, "");
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
  if (status !== 0) throw new Error(`${args.join(" ")} exited ${status}:\n${stdout}${stderr}`);
  return { stdout, ran: readFileSync(tally, "utf8").length };
}

try {
  for (const [name, files, check, wanted] of CASES.filter(([name]) => name.match(process.argv[2] ?? ""))) {
    const cwd = mkdtempSync(join(root, "project-"));
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      // A name of its own keeps one project from using the results of another.
      const text = file.endsWith(".java") ? content.replace("counts", `counts${Date.now()}`) : content;
      writeFileSync(join(cwd, file), typeof text === "string" ? text : JSON.stringify(text));
    }
    const [runner] = name.match(/^(?:turbo|nx)/) ?? [];
    if (runner) run(cwd, "npm", "install", "--save-dev", runner);
    const plain = run(cwd, "sh", "-c", `git init -q && ${check} && ${check}`);
    const proof = run(cwd, resolve("dist/proofloop"), "prove", "--json", "--times", "3", "--", ...check.split(" "));
    const found = [plain.ran, proof.ran, JSON.parse(proof.stdout).runs.length];
    const isRight = String(found) === String(wanted);
    console.log(
      `${isRight ? "ok  " : "FAIL"} ${name}: ${found[0]} of 2 plain runs ran; ${found[1]} of 3 in the proof, which counts ${found[2]}`,
    );
    if (!isRight) process.exitCode = 1;
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
