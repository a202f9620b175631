import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { BUILT_IN } from "../../src/skills/built-in.ts";
import { checkName } from "../../src/skills/format.ts";
import { rank } from "../../src/skills/rank.ts";
import { Project, writeFiles } from "../support/project.ts";

const skill = (name, description = "Refund a card payment.") =>
  `---\nname: ${name}\ndescription: ${description}\n---\nSteps\n`;
const REFUNDS = { "skills/billing/refunds/SKILL.md": skill("refunds") };

/** A project beside a folder of skills. Git may use no network. */
class Shelf extends Project {
  constructor(files = REFUNDS) {
    super({}, { env: { GIT_ALLOW_PROTOCOL: "file" } });
    writeFiles(this.box, files);
  }
  commit() {
    return this.sh("cd ../box; git init -q; git add -A; git commit -qm skills; git rev-parse HEAD");
  }
  skills(...args) {
    return this.proofloop("skills", ...args, "--json");
  }
  async refused(args, words) {
    const { code, stdout, stderr } = await this.skills(...args);
    expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(words)]);
  }
}
const names = (skills) => skills.map(({ name }) => name);
const INSTALL = ["install", "refunds", "--from", "../box"];

describe.concurrent("skills", () => {
  test("a niche installs from a local git mirror, with its commit, and goes again", async () => {
    using shelf = new Shelf({
      ...REFUNDS,
      "skills/pdf/SKILL.md": skill("pdf"),
      "skills/pdf/bin/go": "#!/bin/sh\necho ran",
    });
    shelf.sh("ln -s bin/go ../box/skills/pdf/alias");
    const commit = shelf.commit();
    shelf.sh("git clone -q --mirror ../box ../mirror.git");
    const args = ["install", "documents", "--from", "../mirror.git"];
    expect((await shelf.skills(...args, "--dry-run")).json.steps).toHaveLength(2);
    expect(shelf.sh("ls -A")).toBe(".git");
    await shelf.skills(...args);
    expect(shelf.sh(".claude/skills/pdf/bin/go; .agents/skills/pdf/alias")).toBe("ran\nran");
    expect(JSON.parse(shelf.read("proofloop-skills.json"))).toMatchObject([{ name: "pdf", commit }]);
    await shelf.skills("remove", "PDF");
    expect(shelf.sh("git status --porcelain")).toBe("");
  });

  test("an untouched skill is updated, and a changed one needs --force", async () => {
    using shelf = new Shelf();
    await shelf.skills(...INSTALL);
    shelf.sh("echo newer >> ../box/skills/billing/refunds/SKILL.md");
    await shelf.skills(...INSTALL);
    expect(shelf.read(".agents/skills/refunds/SKILL.md")).toContain("newer");
    shelf.write({ ".claude/skills/refunds/notes.md": "mine" });
    await shelf.refused(INSTALL, ".claude/skills/refunds");
    await shelf.refused(["remove", "refunds"], ".claude/skills/refunds");
    expect(shelf.read(".claude/skills/refunds/notes.md")).toBe("mine");
    expect((await shelf.proofloop("skills", ...INSTALL, "--force")).stdout).toContain(
      "refunds, giving up your changes",
    );
  });

  test("a drafted skill installs as a folder, with a BOM and CRLF", async () => {
    using shelf = new Shelf();
    shelf.write({ ".proofloop/loop/skills/won/SKILL.md": `\ufeff${skill("won").replaceAll("\n", "\r\n")}` });
    const { json } = await shelf.skills("install", ".proofloop/loop/skills/won");
    expect(json.skills).toMatchObject([{ name: "won", source: "./.proofloop/loop/skills/won", commit: null }]);
    expect(shelf.exists(".claude/skills/won/SKILL.md")).toBe(true);
  });

  test("no name and no link leads out of the skills folder", async () => {
    using shelf = new Shelf({ ...REFUNDS, "bad/SKILL.md": skill("../../out"), "private.md": skill("linked") });
    await shelf.refused(["install", "../box/bad"], "cannot name a skill");
    await shelf.refused(["remove", "../../.git", "--force"], "cannot name a skill");
    shelf.sh("mkdir ../box/linked; ln -s ../private.md ../box/linked/SKILL.md");
    await shelf.refused(["install", "../box/linked"], "no usable SKILL.md");
    shelf.sh("ln -s ../box .claude");
    await shelf.refused(INSTALL, "through a link");
    shelf.sh("rm .claude; ln -s $BOX/private.md ../box/skills/billing/refunds/key");
    await shelf.refused(INSTALL, "key is a link");
    expect(shelf.sh("ls -A")).toBe(".git");
  });

  test("a new skill is one file for all agents, and ranks before the catalogue", async () => {
    using shelf = new Shelf();
    await shelf.skills("new", "tuning", "Use when: Postgres is slow");
    shelf.sh("echo edited >> .agents/skills/tuning/SKILL.md");
    await shelf.refused(["new", "tuning", "Again"], "exists");
    await shelf.refused(["remove", "tuning"], "--force");
    expect(shelf.read(".claude/skills/tuning/SKILL.md")).toContain("edited");
    const { stdout } = await shelf.proofloop("skills", "for", "speed up slow Postgres queries");
    expect(stdout).toMatch(/^Installed\n {2}tuning .*In catalogues\n {2}supabase-postgres/s);
  });

  test("a catalogue's URL is read on request, and an unreachable one is not empty", async () => {
    using shelf = new Shelf();
    shelf.commit();
    await shelf.skills("catalogue", "--add", `file://${shelf.box}`);
    expect(names((await shelf.skills("install", "billing", "--dry-run")).json.skills)).toEqual(["refunds"]);
    shelf.sh("mv ../box ../gone");
    expect((await shelf.skills("list")).json.unavailable).toEqual([]);
    const { json } = await shelf.skills("list", "--refresh");
    expect([json.unavailable.length, json.offers[0].name]).toEqual([1, "refunds"]);
    await shelf.refused(["install", "refunds"], "is unavailable");
    expect((await shelf.skills("catalogue", "--remove", `file://${shelf.box}`)).json.catalogues).toEqual([]);
  });

  test("the audit counts a skill once, and finds what is doubled, overlong or broken", async () => {
    using shelf = new Shelf();
    await shelf.skills(...INSTALL);
    expect((await shelf.skills("audit")).json).toMatchObject({ tokens: 8, duplicates: [], overlong: [] });
    shelf.write({
      "../home/.claude/skills/refunds/SKILL.md": skill("refunds"),
      ".gemini/skills/repay/SKILL.md": skill("repay", "Card payment refunds"),
      ".claude/skills/long/SKILL.md": skill("long", "x".repeat(1025)),
      ".claude/skills/broken/SKILL.md": "Just text",
    });
    expect((await shelf.skills("audit")).json).toMatchObject({
      duplicates: [{ cause: "same name" }, { cause: "same description" }],
      overlong: [{ folder: ".claude/skills/long", characters: 1025 }],
      unreadable: [expect.stringContaining("broken/SKILL.md")],
    });
  });
});

test.each([
  ["fill in a PDF form", "pdf"],
  ["resolve the rebase conflicts", "resolving-merge-conflicts"],
  ["debug a crash", "systematic-debugging"],
  ["book a table for dinner", undefined],
  ["test the tests when testing", undefined],
  ["use the code in this file to merge", undefined],
])("the best skill for %p is %p", (task, name) => {
  expect(rank(task, BUILT_IN)[0]?.name).toBe(name);
});

test("a name with a dot or a separator is refused", () => {
  const refused = (before, mark, after) => void expect(() => checkName(before + mark + after)).toThrow("cannot name");
  const part = fc.stringMatching(/^[a-z-]{0,5}$/);
  fc.assert(fc.property(part, fc.constantFrom("/", "\\", ".", ":", "\n"), part, refused), { seed: 1 });
});

test("a no-break space that spoils a skill's front matter is named", async () => {
  using shelf = new Shelf({ "refunds/SKILL.md": skill("refunds").replace(": ", ":\u00a0") });
  await shelf.refused(["install", "../box/refunds"], "no-break space");
});
