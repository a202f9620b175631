import * as v from "valibot";
import { AgentSchema, type AgentSettings, MakerSchema } from "./agent.ts";
import { Council } from "./council.ts";
import { MEASURE_KEYS } from "./measure.ts";
import { Command, Count, Duration, Flag, Id, list, section, Text } from "./values.ts";

const TRUST = { allowMasked: v.optional(Flag), exitOnly: v.optional(Flag) };

const CriterionSchema = section({
  id: Id,
  claim: Text,
  check: v.optional(Command),
  mustPass: v.optional(list(Text)),
  holdout: v.optional(Command),
  observe: v.optional(Command),
  failsIf: v.optional(Text),
  ...MEASURE_KEYS,
  ...TRUST,
  confirm: v.optional(Count, 2),
  rubric: v.optional(Text, "code"),
  council: v.optional(Council),
  needs: v.optional(list(Id), []),
  risk: v.optional(v.pipe(v.number("must be a number"), v.finite("must be a number")), 1),
});

const GateSchema = v.union(
  [Command, section({ check: Command, ...TRUST })],
  `${Command.message}. Or it may hold the keys check, allowMasked and exitOnly`,
);

const WorkspaceSchema = section({
  isolation: v.optional(v.picklist(["branch", "worktree"], "must be branch or worktree")),
  proveIn: v.optional(v.picklist(["proof", "workspace"], "must be proof or workspace")),
  sandbox: v.optional(v.picklist(["auto", "strict", "off"], "must be auto, strict or off")),
  writable: v.optional(list(Text)),
  link: v.optional(list(Text)),
  omit: v.optional(list(Text)),
  setup: v.optional(Command),
  protect: v.optional(list(Text), []),
  allow: v.optional(list(Text)),
  pin: v.optional(list(Text)),
  unpin: v.optional(list(Text), []),
  outputs: v.optional(list(Text)),
  forbid: v.optional(list(Text), []),
});

const DOLLARS = "must be a number of dollars above 0, without a currency sign";

const BudgetSchema = section({
  iterations: v.optional(Count, 25),
  time: v.optional(Duration, "8h"),
  iterationTime: v.optional(Duration, "45m"),
  checkTime: v.optional(Duration, "15m"),
  silence: v.optional(Duration, "30m"),
  wait: v.optional(Duration, "6h"),
  tokens: v.optional(Count),
  usd: v.optional(v.pipe(v.number(DOLLARS), v.finite(DOLLARS), v.gtValue(0, DOLLARS))),
  stall: v.optional(Count, 2),
  unreviewed: v.optional(Count),
  gradeTime: v.optional(Duration),
});

export const SettingsSchema = section({
  version: v.optional(v.literal(1, "must be 1, the only version that this release reads"), 1),
  name: v.optional(Id),
  criteria: v.optional(list(CriterionSchema), []),
  gates: v.optional(list(GateSchema), []),
  maker: MakerSchema,
  checker: v.optional(AgentSchema),
  planner: v.optional(AgentSchema),
  context: v.optional(list(Text), []),
  plugins: v.optional(list(Text)),
  production: v.optional(Flag, false),
  workspace: v.optional(WorkspaceSchema, {}),
  budget: v.optional(BudgetSchema, {}),
  trigger: v.optional(section({ every: v.optional(Duration) })),
  intake: v.optional(
    section({
      plan: v.optional(Text),
      command: v.optional(Command),
      rubric: v.optional(Text, "code"),
      planEach: v.optional(Flag),
    }),
  ),
  land: v.optional(section({ run: Command, confirm: Command })),
  handoff: v.optional(section({ notify: v.optional(Command) })),
  memory: v.optional(section({ learnings: v.optional(Text) })),
});

type Settings = v.InferOutput<typeof SettingsSchema>;
/** What a check's runners reported as failing before a planner's tests were added. */
export interface OldFailures {
  names: string[];
  failed: number;
  skipped: number;
  broken: number;
}

export interface Criterion extends v.InferOutput<typeof CriterionSchema> {
  /** Set if a planner wrote it: the goal's criterion or the item that it is a part of, and the failures that may stay. */
  planned?: { whole: string; oldFailures?: OldFailures };
}
export type Gate = v.InferOutput<typeof GateSchema>;
/** Durations are in milliseconds. */
export type Budget = v.InferOutput<typeof BudgetSchema>;

/** Open items of a work list that are not for the loop. */
export interface LeftOut {
  reason: string;
  titles: string[];
}

export interface Contract extends Settings {
  name: string;
  goal: string;
  criteria: Criterion[];
  checker: AgentSettings;
  /** The absolute path. Its folder is the project. */
  file: string;
  /** Names what the contract says. Comments, layout and line ends do not count. */
  hash: string;
  /** How many of the criteria came from intake, once it has been read. */
  intakeItems?: number;
  /** How many items of the list were marked as done then, and which are left out. */
  intakeDone?: number;
  leftOut?: LeftOut[];
  /** The criteria that a planner divides before any maker starts: the goal's, or those of items from intake. */
  toPlan?: string[];
}

/** A criterion with the defaults for all that is not given. */
export const criterionFrom = (given: v.InferInput<typeof CriterionSchema>): Criterion =>
  v.parse(CriterionSchema, given);

export function criterionOf({ criteria }: Contract, id: string): Criterion {
  const criterion = criteria.find((candidate) => candidate.id === id);
  if (!criterion) throw new Error(`The contract has no criterion "${id}".`);
  return criterion;
}

/** What `proveIn: workspace` gives up. */
export const PROVE_IN_WORKSPACE =
  "A proof may rest on ignored files or packages that the maker wrote, and that no commit holds.";
