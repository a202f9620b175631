// A check that prints far more than is read line by line.
import { expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { Project } from "../support/project.ts";

const SECRET = "Zq81-hidden-value-77xT";
const FLOOD = `yes "compiling one more file of this rather large project, with $API_TOKEN" | head -n 60000`;

test("results, their messages and the end are found in a flood, and no secret reaches the log", async () => {
  const check = `#!/bin/sh
${FLOOD}
printf 'TAP version 14\\nok 1 - adds\\n'
${FLOOD}
printf '\\033[31mnot ok\\033[0m 2 - multiplies\\n'; seq -f 'detail %g' 12; echo 'ok 3 - rounds'
${FLOOD}
echo 1..3
${FLOOD}
echo the last words; exit 1
`;
  using project = new Project({ check }, { env: { API_TOKEN: SECRET } });
  project.sh(
    '"$PROOFLOOP" ledger init; "$PROOFLOOP" prove --record --json -- ./check > "$BOX/proof" 2> "$BOX/echo" || true',
  );
  const proof = JSON.parse(project.read("../box/proof"));
  expect(proof.tests).toMatchObject({ passed: 2, failed: 1 });
  expect(proof.excerpt).toMatch(/not ok 2 - multiplies.*detail 12.*the last words$/s);
  project.sh('./check | cmp - "$BOX/echo"');

  const home = path.join(project.dir, ".proofloop");
  const log = project.read(
    path.join(
      home,
      fs.readdirSync(home).find((name) => name !== ".gitignore"),
      proof.log,
    ),
  );
  expect(log).toMatch(/\[redacted\]\n\[\d{8} characters left out\]\n.*the last words\n$/s);
  expect(log).not.toContain(SECRET.slice(-4));
});
