export interface Offer {
  name: string;
  niche: string;
  description: string;
  source: string;
}

const ANTHROPIC = "https://github.com/anthropics/skills";
const OBRA = "https://github.com/obra/superpowers";
const POCOCK = "https://github.com/mattpocock/skills";
const SUPABASE = "https://github.com/supabase/agent-skills";

const NICHES: Record<string, [name: string, source: string, description: string][]> = {
  testing: [
    ["test-driven-development", OBRA, "Write a failing test first, then the code, for a feature or bug fix."],
    ["verification-before-completion", OBRA, "Run the checks and read the evidence before claiming success."],
    ["webapp-testing", ANTHROPIC, "Test a web app's pages in a browser with Playwright and screenshots."],
  ],
  debugging: [
    ["systematic-debugging", OBRA, "Find the root cause of a bug, crash or failing test before a fix."],
    ["diagnosing-bugs", POCOCK, "Reproduce and narrow down a hard bug or a performance regression."],
  ],
  planning: [
    ["brainstorming", OBRA, "Turn a rough feature idea into an agreed design through questions."],
    ["writing-plans", OBRA, "Break a spec into an implementation plan of small steps."],
  ],
  architecture: [
    ["domain-modeling", POCOCK, "Settle a domain's terms in a glossary, and record design decisions."],
    ["improve-codebase-architecture", POCOCK, "Find shallow modules and propose how to refactor them."],
  ],
  review: [
    ["requesting-code-review", OBRA, "Have a second agent review a branch or pull request before a merge."],
    ["receiving-code-review", OBRA, "Weigh a reviewer's feedback and comments before acting on them."],
  ],
  git: [
    ["using-git-worktrees", OBRA, "Isolate a feature branch in a worktree of its own."],
    ["resolving-merge-conflicts", POCOCK, "Work through the conflicts of a git merge or rebase."],
  ],
  frontend: [["frontend-design", ANTHROPIC, "Give a web page or UI a deliberate layout, style and typography."]],
  database: [
    [
      "supabase-postgres-best-practices",
      SUPABASE,
      "Tune slow Postgres SQL queries, indexes, schemas and row security.",
    ],
  ],
  documents: [
    ["pdf", ANTHROPIC, "Extract text and tables from PDFs; merge, split and fill forms."],
    ["docx", ANTHROPIC, "Read and edit Word documents, with tracked changes and comments."],
    ["xlsx", ANTHROPIC, "Read and edit Excel spreadsheets and CSV, with formulas and charts."],
    ["pptx", ANTHROPIC, "Read and edit PowerPoint presentations and slide decks."],
  ],
  agents: [
    ["mcp-builder", ANTHROPIC, "Design an MCP server that gives an agent tools for an API."],
    ["skill-creator", ANTHROPIC, "Draft an agent skill, evaluate it and sharpen its description."],
  ],
};

export const BUILT_IN: Offer[] = Object.entries(NICHES).flatMap(([niche, skills]) =>
  skills.map(([name, source, description]) => ({ name, niche, description, source })),
);
