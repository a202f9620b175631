/** For a flag's `values`. An added plugin's are left out, since only running it would tell. */
export const builtInNames = (kind: "agents" | "rubrics") => async (): Promise<string[]> =>
  (await (await import("../host/registry.ts")).builtIn(kind)).map(({ name }) => name);

/** What `init`, `plan` and `run` take in place of an interview. */
export const ANSWER_FLAGS = {
  goal: { type: String, placeholder: "<text>", description: "What will be true when the work is done" },
  spec: { type: String, placeholder: "<file>", description: "A file that holds the goal" },
  check: { type: String, placeholder: "<command>", description: "The check (default: a planner writes tests)" },
  failsIf: { type: String, placeholder: "<text>", description: "What would refute work that no command can judge" },
  measure: { type: String, placeholder: "<command>", description: "Prints a figure to improve; each gain lands" },
  atMost: { type: String, placeholder: "<target>", description: "Its target, as in 0, 250ms or 0.7x of the baseline" },
  atLeast: { type: String, placeholder: "<target>", description: "Likewise, for a figure that is to rise" },
  optimize: {
    type: String,
    placeholder: "<way>",
    values: async (): Promise<string[]> => ["lower", "higher"],
    description: "In place of a target: lower or higher",
  },
  figure: {
    type: String,
    placeholder: "<regex>",
    description: "Finds the figure, or `time` (default: the last number)",
  },
  count: { type: String, placeholder: "<regex>", description: "The figure is the number of lines that match" },
  maker: {
    type: String,
    placeholder: "<agent>",
    values: builtInNames("agents"),
    description: "An agent's name or a program's command line (default: the first agent installed)",
  },
  checker: {
    type: String,
    placeholder: "<agent>",
    values: builtInNames("agents"),
    description: "Likewise, for the checker (default: the maker's)",
  },
  url: { type: String, placeholder: "<url>", description: "A model server, for the built-in agent" },
  model: { type: String, placeholder: "<name>", description: "Its model (default: the only one that it offers)" },
  api: {
    type: String,
    placeholder: "<api>",
    values: async () => ["openai", "anthropic"],
    description: "Its API: openai (default) or anthropic",
  },
  keyFrom: { type: String, placeholder: "<variable>", description: "The variable that holds its key" },
} as const;
