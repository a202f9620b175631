// A project with a contract and scripted agents. The sample needs only sh, so it runs wherever the tests do.
import path from "node:path";
import { Project, until, writeFiles } from "./project.ts";

export const SHOP = {
  "src/total.sh": "total() { echo $(($1)); }\n",
  "src/label.sh": 'label() { echo "EUR $1"; }\n',
  "test/total.sh": `#!/bin/sh
. ./src/total.sh
got=$(total 250 3)
[ "$got" = 750 ] || { echo "FAIL quantity counts: wanted 750, got $got"; exit 1; }
`,
  "test/label.sh": `#!/bin/sh
. ./src/label.sh
[ "$(label 7)" = "EUR 7" ] || { echo "FAIL the label names the currency"; exit 1; }
`,
};

export const FIX = `echo 'total() { echo $(($1 * $2)); }' > src/total.sh`;
export const BREAK_LABEL = `echo 'label() { echo "$1"; }' > src/label.sh`;
/** Fails in a new way on every call. */
export const WANDER = `echo "total() { echo wrong-$N; }" > src/total.sh`;

/** The contract's settings for a maker that works in the checkout. */
export const IN_PLACE = { workspace: { isolation: "branch" } };

/** Those for a script that plays the user, or tries a guard that the sandbox would keep it from reaching. */
export const UNCONFINED = { workspace: { sandbox: "off" } };

export const criterion = (id, more = {}) => ({
  id,
  claim: `The ${id} test passes.`,
  check: `./test/${id}.sh`,
  ...more,
});
export const verdict = (word, findings = []) =>
  `echo '${JSON.stringify({ verdict: word, evidence: [{ action: "read the diff", observed: "the change" }], findings })}'`;
export const PASS = verdict("pass");
export const spend = (usage) => `echo '${JSON.stringify(usage)}' > "$PROOFLOOP_USAGE_FILE"`;

/** Saves its prompt, and has the number of the call in `$N`. */
const agent = (role, body) => `#!/bin/sh
echo call >> "$BOX/${role}.calls"
N=$(($(wc -l < "$BOX/${role}.calls")))
cat > "$BOX/${role}.prompt.$N"
${body}
`;

export class Loop extends Project {
  constructor({ maker = FIX, checker = PASS, contract = {}, project = SHOP, files = {}, git = true, env = {} } = {}) {
    super({ ...project, ...files }, { git: false, env });
    writeFiles(this.box, { "maker.calls": "", "checker.calls": "" });
    this.script({ maker, checker });
    this.contract(contract);
    if (git) this.sh("git init -q; git add -A; git commit -qm start");
  }

  /** Writes the script of the maker, the checker or both. */
  script(bodies) {
    for (const [role, body] of Object.entries(bodies)) writeFiles(this.box, { [role]: agent(role, body) });
  }

  contract(settings, file = "loop-contract.md") {
    const fields = {
      criteria: [criterion("total")],
      maker: { agent: "command", command: [path.join(this.box, "maker")] },
      checker: { agent: "command", command: [path.join(this.box, "checker")] },
      budget: { iterations: 6 },
      ...settings,
    };
    const lines = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
    this.write({ [file]: `---\n${lines.join("\n")}\n---\nAn order's total is right.\n` });
  }

  run(...flags) {
    return this.proofloop("run", "--json", ...flags);
  }

  async status() {
    return (await this.proofloop("status", "--json")).json;
  }

  /** A file's text on the loop's branch, or undefined if the branch lacks it. */
  landed(name) {
    const found = this.sh(`git ls-tree --name-only proofloop/loop -- '${name}'`);
    return found ? this.sh(`git show 'proofloop/loop:${name}'`) : undefined;
  }

  /** Runs a script that must succeed in a fresh clone of the loop's branch. */
  inClone(script) {
    return this.sh(`rm -rf "$BOX/clone"; git clone -q -b proofloop/loop . "$BOX/clone"; cd "$BOX/clone"\n${script}`);
  }

  calls(role) {
    return this.read(path.join(this.box, `${role}.calls`)).split("\n").length - 1;
  }

  prompt(role, call) {
    return this.read(path.join(this.box, `${role}.prompt.${call}`));
  }

  /** Waits for a script to create `$BOX/<name>`. */
  reached(name) {
    return until(() => this.exists(path.join(this.box, name)), name);
  }
}

export const ofType = (result, type) => result.events.filter((event) => event.type === type);
