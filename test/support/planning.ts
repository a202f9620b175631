// A green project, a goal without criteria, and the moves of a scripted planner. It needs only sh.
import path from "node:path";
import { Loop, PASS } from "./loop.ts";

/** Runs each line `NAME|CALL|EXPECTED` of each file in test/, and prints TAP. */
const RUNNER = `#!/bin/sh
for file in src/*.sh; do . "./$file"; done
count=0 failed=0
echo "TAP version 13"
for file in test/*.cases; do
  while IFS='|' read -r name call expected; do
    count=$((count + 1))
    got=$(eval "$call" 2>&1)
    if [ "$got" = "$expected" ]; then echo "ok $count - $name"
    else echo "not ok $count - $name"; echo "# $call gave $got, not $expected"; failed=1; fi
  done < "$file"
done
echo "1..$count"
exit $failed
`;

export const GREEN_SHOP = {
  "run-tests": RUNNER,
  "src/total.sh": "total() { echo $(($1 * $2)); }\n",
  "test/total.cases": "quantity counts|total 250 3|750\n",
};

export const cases = (name, ...lines) =>
  `printf '%s\\n' ${lines.map((line) => `'${line}'`).join(" ")} > test/${name}.cases`;
export const says = (object) => `echo '${JSON.stringify(object)}'`;
export const plan = (...criteria) => says({ plan: { criteria } });

export const DISCOUNT = {
  id: "discount",
  claim: "discount takes a percentage off.",
  files: ["test/discount.cases"],
  hidden: ["test/more.cases"],
};
export const TAX = { id: "tax", claim: "tax is a fifth.", files: ["test/tax.cases"] };
export const DISCOUNT_TESTS = `${cases("discount", "a tenth off|discount 1000 10|900")}; ${cases("more", "a quarter off|discount 4440 25|3330")}`;
export const TAX_TESTS = cases("tax", "a fifth|tax 500|100");
export const PLANNER = `${DISCOUNT_TESTS}; ${plan(DISCOUNT)}`;

export const discountIs = (body) => `echo 'discount() { echo ${body}; }' > src/discount.sh`;
export const WRITE_DISCOUNT = discountIs("$(($1 - $1 * $2 / 100))");
export const WRITE_TAX = `echo 'tax() { echo $(($1 / 5)); }' > src/tax.sh`;
export const MAKER = `case $PROOFLOOP_CRITERION in tax*) ${WRITE_TAX};; *) ${WRITE_DISCOUNT};; esac`;

export class PlannedLoop extends Loop {
  constructor({ planner = PLANNER, maker = MAKER, checker = PASS, contract = {}, git = true, ...rest } = {}) {
    super({ project: GREEN_SHOP, maker, checker, git: false, ...rest });
    this.sh('touch "$BOX/planner.calls"');
    this.script({ planner });
    const agent = { agent: "command", command: [path.join(this.box, "planner")] };
    this.contract({ criteria: [], gates: ["./run-tests"], planner: agent, ...contract });
    if (git) this.sh("git init -q; git add -A; git commit -qm start");
  }

  /** How often the planner, the maker and the checker were called. */
  allCalls() {
    return ["planner", "maker", "checker"].map((role) => this.calls(role));
  }

  /** Whether any object in the repository holds `text`, be it on no ref. */
  gitHolds(text) {
    return this.sh("git cat-file --batch-all-objects --batch | tr -d '\\0'").includes(text);
  }
}
