import { describe, expect, test } from "bun:test";
import { BREAK_LABEL, criterion, FIX, IN_PLACE, Loop, ofType, PASS, SHOP } from "../support/loop.ts";
import { changed, ISOLATIONS } from "./support.ts";

const TOTAL = "echo 'total() { echo $(($1 * $2)); }'";
const PROVE = "./test/total.sh && echo green";

describe.concurrent.each([
  ["a byte order mark", "\ufeff"],
  ["a replacement character", "\ufffd"],
])("a file whose name starts with %s", (_name, start) => {
  test.each(ISOLATIONS)("lands with the work that needs it, and can be deleted, %s", async (_where, contract) => {
    using loop = new Loop({
      contract,
      files: { [`${start}old`]: "old\n" },
      maker: `rm '${start}old'; ${TOTAL} > '${start}lib.sh'; echo '. ./${start}lib.sh' > src/total.sh`,
    });
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect([loop.inClone(PROVE), loop.landed(`${start}old`), loop.sh("git status --porcelain")]).toEqual([
      "green",
      undefined,
      "",
    ]);
  });

  test("voids the verdict of a checker that changed it", async () => {
    using loop = new Loop({
      files: { [`${start}note`]: "" },
      checker: `[ $N != 1 ] || echo > '${start}note'; ${PASS}`,
    });
    await loop.run();
    expect([changed(loop), loop.calls("checker")]).toEqual(["src/total.sh", 2]);
  });
});

// Other systems allow no such name.
describe.concurrent.skipIf(process.platform !== "linux")("a file whose name is not UTF-8", () => {
  const LATIN = `"$(printf 'caf\\351.sh')"`;
  const commit = (loop) => loop.sh(`echo : > ${LATIN}; git add -A; git commit -qm latin`);

  test.each(ISOLATIONS)(
    "stops the run %s that would leave it out, and the work lands once it is renamed",
    async (_where, contract) => {
      using loop = new Loop({
        contract,
        maker: `pwd > "$BOX/folder"; [ $N != 1 ] || ${TOTAL} > ${LATIN}; echo '. ./caf*.sh' > src/total.sh`,
      });
      const { json } = await loop.run();
      expect([json.reason, json.detail]).toEqual(["needs-human", expect.stringMatching(/caf\ufffd\.sh.*not UTF-8/)]);
      expect((await loop.run()).json.reason).toBe("needs-human");
      loop.sh(`cd "$(cat "$BOX/folder")"; mv ${LATIN} cafe.sh`);
      expect([(await loop.run()).json.reason, loop.inClone(PROVE)]).toEqual(["goal-met", "green"]);
    },
  );

  test.each([
    ["edited", `echo true > ${LATIN}`],
    ["deleted", `rm ${LATIN}`],
  ])("stops the run if it is %s", async (_name, change) => {
    using loop = new Loop({ maker: `${FIX}; ${change}` });
    commit(loop);
    const result = await loop.run();
    expect([result.json.reason, ofType(result, "verdict")]).toEqual(["needs-human", []]);
    expect(result.json.detail).toContain("not UTF-8");
  });

  test("stops a crew too", async () => {
    using loop = new Loop({
      maker: `[ $PROOFLOOP_CRITERION = total ] || exit; ${TOTAL} > ${LATIN}; echo '. ./caf*.sh' > src/total.sh`,
      contract: { criteria: [criterion("total"), criterion("label")] },
    });
    loop.sh(`${BREAK_LABEL}; git commit -qam label`);
    expect((await loop.run("--parallel", "2")).json.detail).toContain("not UTF-8");
  });

  test.each([
    ["in a copy", {}],
    ["in place", { contract: IN_PLACE }],
    ["without git", { git: false }],
  ])("is no obstacle if it was lying there, %s", async (_where, settings) => {
    using loop = new Loop(settings);
    loop.sh(`echo mine > ${LATIN}`);
    expect([(await loop.run()).json.reason, loop.sh(`cat ${LATIN}`)]).toEqual(["goal-met", "mine"]);
  });

  test("is no obstacle if the check writes it", async () => {
    using loop = new Loop({ files: { "test/total.sh": SHOP["test/total.sh"].replace("\n", `\ntouch ${LATIN}\n`) } });
    expect((await loop.run()).json.reason).toBe("goal-met");
  });

  test("is no obstacle while it stays as it was committed", async () => {
    using loop = new Loop();
    commit(loop);
    expect([(await loop.run()).json.reason, loop.sh(`git cat-file -p proofloop/loop:${LATIN}`)]).toEqual([
      "goal-met",
      ":",
    ]);
  });
});
