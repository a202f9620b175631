import { describe, expect, test } from "bun:test";
import { criterion, Loop, ofType } from "../support/loop.ts";
import { ISOLATIONS } from "./support.ts";

const listed = (id) => criterion(id, { check: `grep -qx ${id} names` });
const files = { names: "Names\n=======\nfirst\n" };
const SAVE = 'cp names "$BOX/names.$N"';
const RESOLVE = "sed -i '3,$ { /^[<=>]/d }' names";
const addOr = (resolve) =>
  `if grep -q '^<<<' names; then ${SAVE}; ${resolve}; else echo $PROOFLOOP_CRITERION >> names; fi`;

describe.concurrent("work that conflicts", () => {
  test("in a crew is the next attempt, on top of what has landed", async () => {
    using loop = new Loop({ files, contract: { criteria: ["ann", "bob", "cy"].map(listed) }, maker: addOr(RESOLVE) });
    const result = await loop.run("--parallel", "3");
    expect([result.json.reason, loop.calls("maker"), loop.landed("names")]).toEqual([
      "goal-met",
      5,
      `${files.names}ann\nbob\ncy`,
    ]);
    expect(loop.read("../box/names.4")).toBe(
      `${files.names}<<<<<<< landed work\nann\n=======\nbob\n>>>>>>> your earlier work\n`,
    );
    expect(loop.prompt("maker", 4)).toContain("The two conflict in: names.");
  });

  test.each([
    ["all of its markers", "true"],
    ["the divider", "sed -i '/^[<>]/d' names"],
  ])("never lands with %s, though the check is green", async (_name, resolve) => {
    const contract = { criteria: ["ann", "bob"].map(listed), budget: { iterations: 3 } };
    using loop = new Loop({ files, contract, maker: addOr(resolve) });
    const result = await loop.run("--parallel", "2");
    expect(ofType(result, "set-aside")).toMatchObject([
      { violations: [{ rule: "conflict-markers", paths: ["names"] }] },
    ]);
    expect([(await loop.proofloop("accept")).code, loop.landed("names")]).toEqual([2, `${files.names}ann`]);
  });

  test.each(ISOLATIONS)("%s, after it was shelved, comes back too, even in a manifest", async (_where, isolation) => {
    const maker = `if [ $N = 3 ]; then cp package.json "$BOX/given"; fi
echo "{ \\"name\\": \\"v$N\\" }" > package.json
if [ $N = 1 ]; then echo '{"blocked": "Which name?"}'; else touch $PROOFLOOP_CRITERION; fi`;
    const criteria = ["ann", "bob"].map((id) => criterion(id, { check: `test -f ${id}` }));
    const workspace = { ...isolation.workspace, setup: "sh -c '! grep -q = package.json'" };
    using loop = new Loop({
      files: { "package.json": '{ "name": "v0" }\n' },
      contract: { criteria, workspace },
      maker,
    });
    await loop.run();
    await loop.proofloop("answer", "Any");
    expect([(await loop.run()).json.reason, loop.landed("package.json")]).toEqual(["goal-met", '{ "name": "v3" }']);
    expect(loop.read("../box/given")).toMatch(/^<{7} landed work\n.*v2.*\n={7}\n.*v1.*\n>{7} your earlier work\n$/);
  });
});
