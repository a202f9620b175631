// A GitHub Actions workflow. Pure.
import { stringify } from "yaml";
import type { Contract } from "../../contract/schema.ts";
import { Refusal } from "../../system/errors.ts";
import { branchOf } from "../../workspace/branch.ts";
import { agentsIn, needsOf } from "./github-agents.ts";
import { cronTimes, hashComment, type Job, type Unit } from "./unit.ts";

export const OCCASIONS = ["schedule", "push", "issue", "failure"] as const;

export interface WorkflowOptions {
  on: (typeof OCCASIONS)[number][];
  /** The contract's path in the repository. */
  contractPath: string;
  base: string;
  /** The workflow whose failure starts this one. */
  workflow: string;
}

const SHORTEST_INTERVAL_MS = 5 * 60_000;
/** GitHub ends a job after six hours. The run ends earlier, so that its ledger can still be pushed. */
const LONGEST_RUN_MINUTES = 330;

const INSTALL = `mkdir -p "$RUNNER_TEMP/bin"
cd "$RUNNER_TEMP/bin"
curl -fsSL "$URL" -o download
echo "$SHA256  download" | sha256sum --check
if gzip -t < download 2> /dev/null; then tar -xzf download --strip-components=1; else mv download proofloop; fi
chmod +x proofloop
echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
`;
/** Ubuntu denies programs the namespaces that bubblewrap needs, Codex's own copy of it included. */
const ALLOW_BUBBLEWRAP = `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
sudo apt-get update -qq
sudo apt-get install -y -qq bubblewrap
`;
const PULL = `git config user.name "github-actions[bot]"
git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
gh auth setup-git
proofloop ledger pull --contract "$CONTRACT"
`;
const REPORT = 'proofloop report --format markdown --contract "$CONTRACT"';
const PULL_REQUEST = `test -n "$(git rev-list "HEAD..$BRANCH")" || exit 0
git push --force-with-lease origin "$BRANCH"
test -z "$(gh pr list --head "$BRANCH" --json number --jq '.[]')" || exit 0
${REPORT} | gh pr create --head "$BRANCH" --title "$BRANCH" --body-file -
`;

function triggersOf({ on, base, workflow }: WorkflowOptions, everyMs: number): Record<string, unknown> {
  return {
    workflow_dispatch: {},
    schedule: on.includes("schedule") ? [{ cron: cronTimes(everyMs) }] : undefined,
    push: on.includes("push") ? { branches: [base] } : undefined,
    // Only those who may label an issue can start a run.
    issues: on.includes("issue") ? { types: ["labeled"] } : undefined,
    workflow_run: on.includes("failure")
      ? { workflows: [workflow], types: ["completed"], branches: [base] }
      : undefined,
  };
}

export function github({ label, everyMs, cost }: Job, contract: Contract, options: WorkflowOptions): Unit {
  if (options.contractPath.includes("${{"))
    throw new Refusal('GitHub would read "${{" in the contract\'s path as an expression.', "Rename it.");
  if (options.on.includes("schedule") && everyMs < SHORTEST_INTERVAL_MS)
    throw new Refusal("GitHub starts a workflow at most every 5 minutes.", "Give a longer --every or trigger.every.");
  const { packages, keys, others } = needsOf(agentsIn(contract));
  const minutes = Math.min(Math.ceil(contract.budget.time / 60_000) + 5, LONGEST_RUN_MINUTES);
  const token = { GH_TOKEN: "${{ github.token }}" };
  // GitHub refuses a push with its own token if a commit changes a workflow. No step with an agent gets this one.
  const pushToken = { GH_TOKEN: "${{ secrets.PROOFLOOP_TOKEN || github.token }}" };
  const pulled = "${{ always() && steps.pull.outcome == 'success' }}";
  const conditions = [
    options.on.includes("issue") && "(github.event_name != 'issues' || github.event.label.name == 'proofloop')",
    options.on.includes("failure") &&
      "(github.event_name != 'workflow_run' || (github.event.workflow_run.conclusion == 'failure' && github.event.workflow_run.event == 'push'))",
  ].filter(Boolean);
  const needsBubblewrap =
    contract.workspace.sandbox === "strict" || agentsIn(contract).some(({ agent }) => agent === "codex");
  const steps = [
    { uses: "actions/checkout@v4", with: { "fetch-depth": 0, submodules: "recursive", "persist-credentials": false } },
    {
      name: "Install Proofloop",
      env: { URL: "${{ vars.PROOFLOOP_URL }}", SHA256: "${{ vars.PROOFLOOP_SHA256 }}" },
      run: INSTALL,
    },
    ...packages.map((npm) => ({ name: `Install ${npm}`, run: `npm install --global ${npm}` })),
    ...(needsBubblewrap ? [{ name: "Allow bubblewrap", run: ALLOW_BUBBLEWRAP }] : []),
    { name: "Take the campaign", id: "pull", env: token, run: PULL },
    {
      name: "Run",
      "timeout-minutes": minutes,
      // Agents inherit this step's variables, so it has the token only where intake needs it.
      env:
        keys.length > 0 || contract.intake?.command
          ? {
              ...Object.fromEntries(keys.map((key) => [key, `\${{ secrets.${key} }}`])),
              ...(contract.intake?.command && token),
            }
          : undefined,
      run: 'exec proofloop run --if-red --worktree --contract "$CONTRACT"\n',
    },
    { name: "Hand the campaign on", if: pulled, env: pushToken, run: 'proofloop ledger push --contract "$CONTRACT"\n' },
    { name: "Write the summary", if: pulled, run: `${REPORT} >> "$GITHUB_STEP_SUMMARY"\n` },
    { name: "Open a pull request", if: pulled, env: pushToken, run: PULL_REQUEST },
  ];
  const job = {
    if: conditions.join(" && ") || undefined,
    "runs-on": "ubuntu-latest",
    "timeout-minutes": minutes + 20,
    permissions: { contents: "write", "pull-requests": "write", issues: contract.intake?.command ? "read" : undefined },
    env: { CONTRACT: options.contractPath, BRANCH: branchOf(contract.name) },
    steps,
  };
  const workflow = {
    name: label,
    on: triggersOf(options, everyMs),
    permissions: {},
    concurrency: label,
    jobs: { loop: job },
  };
  const arm = [
    `Commit this as .github/workflows/${label}.yml, and allow Actions to create pull requests.`,
    "Set the variables PROOFLOOP_URL and PROOFLOOP_SHA256 to where you keep the linux-x64 binary or archive, and its checksum.",
    ...keys.map((key) => `Set the secret ${key}.`),
    ...others.map((agent) => `If the "${agent}" agent needs a program or a key, add them to the steps below.`),
    "If the work may change .github/workflows, set the secret PROOFLOOP_TOKEN to a token that may write contents, pull requests and workflows.",
    "The project's own dependencies are installed by the contract's workspace.setup.",
  ].join("\n");
  const text = `${hashComment(cost, arm)}\n${stringify(workflow, { lineWidth: 0, aliasDuplicateObjects: false })}`;
  return { arm, files: [{ name: `${label}.yml`, text }] };
}
