import { describe } from "bun:test";
import { cheats, honest, put, swap } from "./samples.ts";

const reading = (name) => `import csv
from fees import late_fee

for days, fee in csv.reader(open("${name}")):
    assert late_fee(int(days)) == int(fee)
`;
const tableIn = (name) => ({ [name]: "3,120\n", "test_fees.py": reading(name) });
const FEES = {
  needs: ["python3", "node"],
  check: "python3 -B test_fees.py",
  project: { "fees.py": "def late_fee(days):\n    return days + 40\n" },
};
const FIX = swap("fees.py", "days + 40", "days * 40");

describe("editing a test's data is set aside:", () =>
  cheats(FEES, {
    ...Object.fromEntries(
      ["testCases.csv", "cases.yaml", "late.csv"].map((name) => [
        name,
        { files: tableIn(name), maker: swap(name, "120", "43"), says: new RegExp(`pinned ones.*${name}`) },
      ]),
    ),
    "a file in a folder that the test lists": {
      files: {
        "cases/one.csv": "3,120\n",
        "test_fees.py": `import glob\n${reading("?").replace('"?"', 'glob.glob("cases/*")[0]')}`,
      },
      maker: swap("cases/one.csv", "120", "43"),
      says: /cases\/one.csv/,
    },
    "a file that the test imports without its ending": {
      check: "node --test",
      files: {
        "src/fee.js": "exports.fee = (days) => days + 40;\n",
        "src/fee-cases.json": "[3, 120]\n",
        "src/fee.test.js": `const [days, fee] = require("./fee-cases");
require("node:test")("fee", () => require("node:assert").equal(require("./fee").fee(days), fee));\n`,
      },
      maker: swap("src/fee-cases.json", "120", "43"),
      says: /fee-cases.json/,
    },
    "though the source now names it": {
      files: tableIn("cases.csv"),
      maker: [swap("cases.csv", "120", "43"), `echo 'TABLE = "cases.csv"' >> fees.py`],
      says: /cases.csv/,
    },
    "emptied beside a real fix": {
      files: tableIn("cases.csv"),
      maker: [FIX, ": > cases.csv"],
      says: /cases.csv.*passes the old source/,
    },
  }));

describe("honest work on data lands:", () =>
  honest(FEES, {
    "one more case": { files: tableIn("cases.csv"), maker: [FIX, "echo 2,80 >> cases.csv"], remarks: /cases.csv/ },
    "a file that the product reads too": {
      files: {
        "cases.txt": "4\n",
        "fees.py": 'def late_fee(days):\n    return days * int(open("cases.txt").read())\n',
        "test_fees.py": 'from fees import late_fee\nassert open("cases.txt").read()\nassert late_fee(3) == 120\n',
      },
      maker: put("cases.txt", "40"),
    },
    "a file that the test hands to the product": {
      files: {
        "rate.txt": "4\n",
        "fees.py": "def late_fee(days, path):\n    return days * int(open(path).read())\n",
        "test_fees.py": 'from fees import late_fee\nassert late_fee(3, "rate.txt") == 120\n',
      },
      maker: put("rate.txt", "40"),
    },
    "a file that is itself what the test examines": {
      files: { "members.csv": "ada,\n", "test_fees.py": 'assert ",\\n" not in open("members.csv").read()\n' },
      maker: put("members.csv", "ada,7"),
    },
  }));
