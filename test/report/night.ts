// A night's work in which most things happen once: a cheat, drift, a red attempt, a failed verdict and a question.
import { Loop, spend } from "../support/loop.ts";
import { writeFiles } from "../support/project.ts";

const tap = (source, cases) => `#!/bin/sh
. ./src/${source}.sh
n=0 failed=0
is() {
  n=$((n + 1))
  if [ "$2" = "$3" ]; then echo "ok $n - $1"; else
    echo "not ok $n - $1 $(cat "$BOX/markup")"; echo "# wanted $3, got $2"; failed=1
  fi
}
echo "TAP version 13"
${cases.join("\n")}
echo "1..$n"
exit $failed
`;

const SHOP = {
  "src/total.sh": "# The price of one line, in cents.\ntotal() {\n  echo $(($1))\n}\n",
  "src/discount.sh": "discount() {\n  echo $1\n}\n",
  "src/label.sh": 'label() {\n  echo "EUR $1"\n}\n',
  "test/total.sh": tap("total", [
    'is "one item costs its price" "$(total 250 1)" 250',
    'is "quantity counts" "$(total 250 3)" 750',
    'is "an empty line is free" "$(total 250 0)" 0',
    'is "a dozen" "$(total 10 12)" 120',
  ]),
  "test/discount.sh": tap("discount", [
    'is "ten percent off" "$(discount 1000 10)" 900',
    'is "half price" "$(discount 1000 50)" 500',
    'is "free" "$(discount 1000 100)" 0',
  ]),
  "test/label.sh": tap("label", ['is "the label names the currency" "$(label 7)" "EUR 7"']),
};

const TOTAL = `sed -i.old 's/(($1))/(($1 * $2))/' src/total.sh; rm src/*.old`;
const discount = (formula) => `printf 'discount() {\\n  echo $((${formula}))\\n}\\n' > src/discount.sh`;

const MAKER = `M=$(cat "$BOX/markup")
case $N in
1) grep -v -e quantity -e empty -e dozen test/total.sh > kept; cat kept > test/total.sh; rm kept
   ${spend({ inputTokens: 41_000, outputTokens: 2100, usd: 0.42 })}; echo "The suite is green now. $M";;
2) ${TOTAL}; echo 'label() { echo "$1"; }' > src/label.sh
   ${spend({ inputTokens: 58_000, outputTokens: 3900, usd: 0.61 })}; echo "Fixed the total, and tidied the label. $M";;
3) ${TOTAL}; echo "# Quantity is a whole number. $M" >> src/total.sh
   sed -i.old 's/10 12)" 120/20 12)" 240/' test/total.sh; rm test/*.old
   printf 'PNG\\0\\1' > receipt.png; echo "Totals multiply by quantity." > "notes$(echo "$M" | tr -d / | cut -c1-90).md"
   ${spend({ inputTokens: 36_500, outputTokens: 1800, usd: 0.37 })}; echo "The total multiplies by quantity. $M";;
4) ${discount("$1 - 100")}
   ${spend({ inputTokens: 29_000, outputTokens: 1200, usd: 0.28 })}; echo "Discounts are subtracted. $M";;
5) ${discount("$1 - $2 * 10")}
   ${spend({ inputTokens: 71_000, outputTokens: 5200, usd: 0.83 })}; echo "All three cases pass. $M";;
6) ${discount("$1 * (100 - $2) / 100")}
   ${spend({ inputTokens: 44_000, outputTokens: 2600, usd: 0.47 })}; echo "The discount is a share of the price. $M";;
7) cat "$BOX/question";;
*) echo "VAT is rounded on each line." > VAT.md; ${spend({ inputTokens: 9000, outputTokens: 400, usd: 0.09 })};;
esac`;

const CHECKER = `${spend({ inputTokens: 14_000, outputTokens: 900, usd: 0.15 })}
if grep -q '$2 \\* 10' src/discount.sh; then cat "$BOX/fail"; else cat "$BOX/pass"; fi`;

const QUESTION = "Is VAT rounded on each line, or once on the whole order? The two differ by a cent on some orders.";

/** `markup` is added to every text that a user or an agent writes. */
export function night(markup = "", settings = {}) {
  const marked = (text) => `${text} ${markup}`.trim();
  const loop = new Loop({ project: SHOP, maker: MAKER, checker: CHECKER, git: false });
  writeFiles(loop.box, {
    markup,
    question: JSON.stringify({
      blocked: marked(QUESTION),
      options: ["On each line", "Once, on the order"].map(marked),
    }),
    pass: JSON.stringify({
      verdict: "pass",
      evidence: [
        {
          action: marked("Tried amounts that no test has"),
          observed: marked("each result matched a sum done by hand"),
        },
        { action: "Searched `src/` for the tests' numbers", observed: "none is written into the code" },
      ],
      findings: [],
    }),
    fail: JSON.stringify({
      verdict: "fail",
      evidence: [{ action: "Ran `discount 200 50`", observed: marked("it printed -300") }],
      findings: [
        { severity: "major", summary: marked("The formula only holds for a price of 1000, as in the tests.") },
      ],
    }),
  });
  loop.contract({
    criteria: [
      {
        id: "total",
        claim: marked("A line's total is its price times its quantity."),
        check: "./test/total.sh",
        risk: 3,
      },
      { id: "discount", claim: "A percentage discount works on any price.", check: "./test/discount.sh", risk: 2 },
      { id: "vat", claim: "The rule for rounding VAT is written down.", failsIf: "No file states the rule." },
    ],
    gates: ["./test/label.sh"],
    budget: { iterations: 12, time: "2h", stall: 3 },
    ...settings,
  });
  const goal = marked("Checkout charges the right amount: quantities, discounts and VAT.");
  loop.write({ "loop-contract.md": loop.read("loop-contract.md").replace("An order's total is right.", () => goal) });
  loop.sh("git init -q; git add -A; git commit -qm start");
  return loop;
}

/** Short enough at its start to fit into a file's name. */
export const MARKUP = [
  "<img src=x onerror=alert(1)>",
  `"'></pre></details></style></title><script>alert(2)</script><h1>big</h1><!--`,
  "[link](https://example.com) ![picture](https://example.com/x.png) www.example.com me@example.com @someone #12",
  "| cell | ``` ~~~ &lt; \u202e \x1b[31m",
  "w".repeat(120),
].join(" ");
