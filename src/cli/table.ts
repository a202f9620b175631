import type { Listing } from "./command.ts";

/** Every command, by the heading that `--help` puts it under. Each loads only when it is called. */
export const GROUPS: Record<string, Listing[]> = {
  "Set up": [
    {
      name: "demo",
      summary: "Watch the loop on a small project, with scripted agents",
      load: () => import("./commands/demo.ts"),
    },
    { name: "demo-part", load: () => import("./commands/demo-part.ts") },
    { name: "discover", summary: "Find this project's checks", load: () => import("./commands/discover.ts") },
    {
      name: "agents",
      summary: "List the coding agents, and what each can do",
      load: () => import("./commands/agents.ts"),
    },
    { name: "init", summary: "Write a contract, from an interview", load: () => import("./commands/init.ts") },
    { name: "doctor", summary: "Test that the loop can be trusted", load: () => import("./commands/doctor.ts") },
    { name: "schema", summary: "Print the JSON Schema of the contract", load: () => import("./commands/schema.ts") },
    {
      name: "completions",
      summary: "Print Tab completions for bash, zsh, fish or PowerShell",
      load: async () => ({ command: (await import("./commands/completions.ts")).completing(COMMANDS) }),
    },
  ],
  Work: [
    {
      name: "run",
      summary: "Work until the goal is proven, or stop and say why not",
      load: () => import("./commands/run.ts"),
    },
    {
      name: "plan",
      summary: "Turn the goal into criteria and tests, show them, and stop",
      load: () => import("./commands/plan.ts"),
    },
    { name: "stop", summary: "Stop the loop, and keep it stopped", load: () => import("./commands/stop.ts") },
    {
      name: "attempt",
      summary: "Show an attempt that was set aside, and why",
      load: () => import("./commands/attempt.ts"),
    },
    {
      name: "accept",
      summary: "Take a set-aside attempt, and pin its tests",
      load: () => import("./commands/accept.ts"),
    },
    {
      name: "folders",
      summary: "Show the loop's copies of the project, or remove them",
      load: () => import("./commands/folders.ts"),
    },
    { name: "resume", summary: "Let a stopped loop run again", load: () => import("./commands/resume.ts") },
  ],
  Unattended: [
    {
      name: "schedule",
      summary: "Print a unit for systemd, cron, launchd, Windows or GitHub",
      load: () => import("./commands/schedule.ts"),
    },
    { name: "steer", summary: "Tell the next iteration something", load: () => import("./commands/steer.ts") },
    {
      name: "answer",
      summary: "List parked questions, or answer one and go on",
      load: () => import("./commands/answer.ts"),
    },
    { name: "approve", summary: "Let finished work land in production", load: () => import("./commands/approve.ts") },
    {
      name: "ledger pull",
      summary: "Take the campaign from a git remote",
      load: () => import("./commands/ledger-pull.ts"),
    },
    {
      name: "ledger push",
      summary: "Hand the campaign on through a git remote",
      load: () => import("./commands/ledger-push.ts"),
    },
    { name: "ledger init", summary: "Create the ledger", load: () => import("./commands/ledger-init.ts") },
    { name: "ledger record", summary: "Add a note to the ledger", load: () => import("./commands/ledger-record.ts") },
    {
      name: "ledger report",
      summary: "Print goal.md, and write the Markdown views again",
      load: () => import("./commands/ledger-report.ts"),
    },
    {
      name: "ledger verify",
      summary: "Check that the ledger is whole and unaltered",
      load: () => import("./commands/ledger-verify.ts"),
    },
  ],
  Review: [
    { name: "prove", summary: "Run a check and report its true result", load: () => import("./commands/prove.ts") },
    {
      name: "verify",
      summary: "Have the checker try to refute uncommitted or branch work",
      load: () => import("./commands/verify.ts"),
    },
    {
      name: "audit",
      summary: "Run a finished campaign's proofs again on a clean checkout",
      load: () => import("./commands/audit.ts"),
    },
    { name: "status", summary: "Show where the campaign stands", load: () => import("./commands/status.ts") },
    {
      name: "report",
      summary: "Write what was done, what it cost and why to believe it",
      load: () => import("./commands/report.ts"),
    },
    {
      name: "merge",
      summary: "Prove the loop's commits on your branch, and bring them in",
      load: () => import("./commands/merge.ts"),
    },
  ],
  Extend: [
    {
      name: "skills list",
      summary: "Show the skills on offer by niche, and those installed",
      load: () => import("./commands/skills-list.ts"),
    },
    { name: "skills for", summary: "Find the skills that fit a task", load: () => import("./commands/skills-for.ts") },
    {
      name: "skills install",
      summary: "Install skills by name or niche, or from a folder",
      load: () => import("./commands/skills-install.ts"),
    },
    {
      name: "skills remove",
      summary: "Remove skills from this project",
      load: () => import("./commands/skills-remove.ts"),
    },
    {
      name: "skills new",
      summary: "Write a skill that every agent here sees",
      load: () => import("./commands/skills-new.ts"),
    },
    {
      name: "skills audit",
      summary: "Show what skills cost in context, and duplicates",
      load: () => import("./commands/skills-audit.ts"),
    },
    {
      name: "skills catalogue",
      summary: "List, add or remove your own catalogues",
      load: () => import("./commands/skills-catalogue.ts"),
    },
    { name: "tools", summary: "List the agents' MCP servers and plugins", load: () => import("./commands/tools.ts") },
    {
      name: "tools probe",
      summary: "Connect to an MCP server, and list its tools",
      load: () => import("./commands/tools-probe.ts"),
    },
    {
      name: "tools new",
      summary: "Write an MCP server, and register it",
      load: () => import("./commands/tools-new.ts"),
    },
    { name: "tools serve", summary: "Run such a server for an agent", load: () => import("./commands/tools-serve.ts") },
    { name: "tools call", summary: "Call one of its tools at once", load: () => import("./commands/tools-call.ts") },
    {
      name: "plugin new",
      summary: "Write a working plugin to start from",
      load: () => import("./commands/plugin-new.ts"),
    },
    { name: "plugin test", summary: "Run a plugin on its fixtures", load: () => import("./commands/plugin-test.ts") },
    { name: "plugin add", summary: "Trust a plugin's present content", load: () => import("./commands/plugin-add.ts") },
    {
      name: "plugin list",
      summary: "Show the plugins, and which may run",
      load: () => import("./commands/plugin-list.ts"),
    },
    { name: "plugin remove", summary: "Stop trusting a plugin", load: () => import("./commands/plugin-remove.ts") },
    { name: "plugin-host", load: () => import("./commands/plugin-host.ts") },
    { name: "learn", summary: "Record a win, a failure or a decision", load: () => import("./commands/learn.ts") },
    {
      name: "integrate",
      summary: "Show or write the hook and skill for an interactive agent",
      load: () => import("./commands/integrate.ts"),
    },
    {
      name: "hook",
      summary: "The Stop hook that holds an agent until the goal is proven",
      load: () => import("./commands/hook.ts"),
    },
  ],
};

export const COMMANDS: Listing[] = Object.values(GROUPS).flat();
