import { describe, expect, test } from "bun:test";
import path from "node:path";
import fc from "fast-check";
import { productionSigns } from "../../src/discover/survey/production.ts";
import { withoutCredentials } from "../../src/system/addresses.ts";
import { Project, writeFiles } from "../support/project.ts";

const survey = async (project, options = {}) => (await project.start(["discover", "--json"], options).done).json;
const MANIFEST = JSON.stringify({ devDependencies: { left: "1" } });

describe.concurrent("the survey of a project", () => {
  test("finds where knowledge lives under its synonyms, and not in code", async () => {
    const files = "AGENTS.md docs/Lessons_Learned.md doc/adr/1.md .cursor/rules/a.mdc TODO memory/heap.c notes.py";
    using project = new Project(Object.fromEntries(files.split(" ").map((file) => [file, "x"])));
    expect((await survey(project)).memoryHomes).toEqual([
      { path: "AGENTS.md", kind: "instructions" },
      { path: "TODO", kind: "plans" },
      { path: ".cursor/rules/", kind: "instructions" },
      { path: "doc/adr/", kind: "decisions" },
      { path: "docs/Lessons_Learned.md", kind: "learnings" },
    ]);
  });

  test("gives the signals, and no secret in either form", async () => {
    using project = new Project({
      ".github/workflows/ci.yml": "",
      ".env": "\uFEFFDATABASE_URL=postgres://app:hush-one@db.prod.invalid/shop\r\nPAY=sk_live_hush-two\r\n",
      ".env.example": "DATABASE_URL=\nMAIL_KEY=hush-three\n",
    });
    project.write({ ".git/hooks/pre-commit": "#!/bin/sh\n", "new.txt": "" });
    project.sh("git checkout -qb topic; git remote add origin https://hush-four@host.invalid/a/b.git?t=hush-five");
    const { signals, readiness } = await survey(project);
    expect(signals).toEqual({
      versionControl: "git",
      dirty: true,
      uncommitted: ["new.txt"],
      branch: "topic",
      defaultBranch: "main",
      remote: { name: "origin", url: "https://host.invalid/a/b.git" },
      ci: [".github/workflows/ci.yml"],
      hooks: [".git/hooks/pre-commit"],
      envFiles: [".env"],
      production: [
        { source: ".env", evidence: "DATABASE_URL names a production address" },
        { source: ".env", evidence: "PAY holds a live key" },
      ],
    });
    expect(readiness).toMatchObject([{ id: "env-keys", evidence: expect.stringMatching(/: MAIL_KEY$/) }]);
    for (const flags of [[], ["--json"]])
      expect((await project.proofloop("discover", ...flags)).stdout).not.toContain("hush");
  });

  test("starts no program from git's configuration or from the project", async () => {
    const spy = '#!/bin/sh\ntouch "$BOX/ran"; cat\n';
    using project = new Project({
      ".gitattributes": "*.txt filter=a=b\n",
      "a.txt": "a",
      ".nvmrc": "4",
      "bin/node": spy,
    });
    project.sh(`for key in core.fsmonitor filter.a=b.clean; do git config $key "$PWD/bin/node"; done
      git config filter.a=b.required true; touch -t 200101010000 a.txt`);
    const { signals } = await survey(project, { env: { PATH: `${project.dir}/bin:${process.env.PATH}` } });
    expect([signals.dirty, project.exists("../box/ran")]).toEqual([false, false]);
  });

  test("names what is not ready, with the command that mends it", async () => {
    using project = new Project({ "package.json": MANIFEST, "yarn.lock": "", "uv.lock": "", ".nvmrc": "\r\nv2\r\n" });
    writeFiles(project.box, { node: "#!/bin/sh\necho v20.1.0\n" });
    project.sh('rm "$HOME/.gitconfig"; git config user.useConfigOnly true');
    const { readiness } = await survey(project, { env: { PATH: `${project.box}:${process.env.PATH}` } });
    expect(readiness).toMatchObject([
      { id: "dependencies", fix: "yarn install" },
      { id: "virtualenv", fix: "uv sync" },
      { id: "runtime", evidence: ".nvmrc pins node 2, and PATH has 20.1.0", fix: "nvm install 2" },
      { id: "git-identity" },
    ]);
  });

  test("tells dependencies that are older than the lock file from fresh ones", async () => {
    const stamp = "node_modules/.package-lock.json";
    using project = new Project({ "package.json": MANIFEST, "package-lock.json": "{}", [stamp]: "{}" });
    expect((await survey(project)).readiness).toEqual([]);
    project.sh(`touch -t 200101010000 ${stamp}`);
    expect((await survey(project)).readiness).toEqual([
      { id: "dependencies", evidence: "node_modules is older than package-lock.json", fix: "npm ci" },
    ]);
  });

  test("reports what it cannot read, and does not take it as absent", async () => {
    using project = new Project({ ".env.example": "KEY=\n" });
    project.sh("ln -s .env .env; echo broken > .git/index");
    const { unreadable, readiness, signals } = await survey(project);
    expect(unreadable.map(({ file }) => path.basename(file))).toEqual(expect.arrayContaining([".git", ".env"]));
    expect([readiness, signals.versionControl, signals.dirty]).toEqual([[], "git", null]);
  });
});

test.each([
  ["NODE_ENV", "Production", 1],
  ["AWS_PROFILE", "shop-prod", 1],
  ["PGHOST", "db.shop.invalid", 1],
  ["NODE_ENV", "development", 0],
  ["STAGE", "non-prod", 0],
  ["API_URL", "http://localhost/products", 0],
  ["DATABASE_URL", "postgres://u:prod@db:5432/app", 0],
])("%s=%s gives %d signs of production", (name, value, count) => {
  expect(productionSigns("environment", { [name]: value })).toHaveLength(count);
});

test("no credential survives in a remote's address", () => {
  const noise = fc.string({ unit: fc.constantFrom(..."a:/@?#% ") });
  const forms = fc.constantFrom("https://u:$@h/r", "https://$@h/r", "$@h:r", "https://h/r?t=$", "ext::run $");
  fc.assert(
    fc.property(
      forms,
      noise,
      noise,
      (form, a, b) => !withoutCredentials(form.replace("$", `${a}Z${b}`))?.includes("Z"),
    ),
    { seed: 1, numRuns: 2000 },
  );
});
