// The checks that a landed commit passed, as a trailer of its message. `audit` reads it where there is no contract.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as v from "valibot";
import { parse, stringify } from "yaml";
import type { CommandSpec } from "../system/command.ts";
import { messageOf, Refusal } from "../system/errors.ts";
import { digest } from "../system/hash.ts";
import type { Paths } from "../system/loop-paths.ts";
import { secretsInVariables } from "../system/secret-values.ts";
import type { Redact } from "../system/secrets.ts";
import { gateOf } from "./checks.ts";
import { CONTRACT_FILE } from "./find.ts";
import { type Contract, SettingsSchema } from "./schema.ts";
import { definitionOf, gateDefinition } from "./terms.ts";

export const CHECKS_TRAILER = "Proofloop-Checks";
/** Stands for the path of the repository, which is another in each clone. */
const ROOT = "<repository>";
const SYSTEM_FOLDERS = ["bin", "sbin", "usr", "dev", "etc"];
const DEFAULTS = v.parse(SettingsSchema, { criteria: [{ id: "any", claim: "Any." }], maker: { agent: "command" } });

function namesThisMachine(text: string): boolean {
  const paths = [...text.matchAll(/(?<![\w.*>})/~-])\/([^\s/"';:]+)\/[^\s/"';:]+/g)];
  return (
    (homedir().length > 1 && text.includes(`${homedir()}/`)) ||
    /\b[a-z]:\\/i.test(text) ||
    paths.some(([path, top = ""]) => !SYSTEM_FOLDERS.includes(top) && existsSync(path))
  );
}

/** Also one that only the command knows, as in `API_TOKEN=abcdef npm test`. */
function holdsSecret(text: string, redact: Redact): boolean {
  const given = [...text.matchAll(/(?:(\w+)=|--([\w-]+) +)["']?([^\s"'$-][^\s"']*)/g)].map(([, name, flag, value]) => [
    name ?? flag?.replaceAll("-", "_"),
    value,
  ]);
  return redact(text) !== text || secretsInVariables(Object.fromEntries(given)).length > 0;
}

const replacing = (command: CommandSpec, from: string, to: string): CommandSpec =>
  typeof command === "string" ? command.split(from).join(to) : command.map((word) => word.split(from).join(to));

const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

/**
 * The trailer for a commit that lands the criteria `ids`. `isGreen` tells by its definition whether a check holds there.
 * It is YAML on short, indented lines, which both git and linters of commit messages accept.
 */
export function checksTrailer(
  contract: Contract,
  { name, prefix, project, repository }: Paths,
  ids: string[],
  isGreen: (definition: string) => boolean,
  redact: Redact,
  baselines: Map<string, string> = new Map(),
): string {
  const leftOut: string[] = [];
  const shared = (what: string, command: CommandSpec): CommandSpec | undefined => {
    const portable = replacing(command, repository?.root ?? project, ROOT);
    const text = [portable].flat().join(" ");
    if (holdsSecret(text, redact)) leftOut.push(`${what}, which holds a secret`);
    else if (namesThisMachine(text)) leftOut.push(`${what}, which names a path outside the repository`);
    else return portable;
    return undefined;
  };
  const criteria = contract.criteria.flatMap((criterion): object | [] => {
    const { id, check, holdout, confirm, claim, observe, failsIf, rubric, council, needs, risk, planned, ...rest } =
      criterion;
    const stated = check ?? criterion.measure;
    if (!stated) return ids.includes(id) ? { id } : [];
    if (!isGreen(definitionOf(criterion, contract.goal))) {
      leftOut.push(`${id}, which was not met yet`);
      return [];
    }
    if (rest.mustPass?.length === 0) {
      leftOut.push(`the check of ${id}, which has older failures and names none of its own tests`);
      return [];
    }
    // A maker can read the history.
    if (holdout) leftOut.push(`the holdout of ${id}, which stays hidden`);
    const command = shared(`the check of ${id}`, stated);
    if (!check) return command ? { id, ...rest, measure: command, baseline: baselines.get(id) } : [];
    const repeats = confirm === DEFAULTS.criteria[0]?.confirm ? undefined : confirm;
    return command ? { id, check: command, confirm: repeats, ...rest } : [];
  });
  const gates = contract.gates.flatMap((gate, index): object | [] => {
    const check = isGreen(gateDefinition(gate)) && shared(`gate ${index + 1}`, gateOf(gate).check);
    return check ? { ...gateOf(gate), check } : [];
  });
  const [{ setup }, { checkTime }] = [contract.workspace, contract.budget];
  const record = {
    loop: name,
    folder: prefix || undefined,
    criteria: unlessEmpty(criteria),
    gates: unlessEmpty(gates),
    unpin: baselines.size > 0 ? unlessEmpty(contract.workspace.unpin) : undefined,
    setup: setup && shared("the set-up", setup),
    checkTime: checkTime === DEFAULTS.budget.checkTime ? undefined : `${Math.ceil(checkTime / 1000)}s`,
    leftOut: unlessEmpty(leftOut),
  };
  return stringify(
    { [CHECKS_TRAILER]: record },
    {
      lineWidth: 72,
      aliasDuplicateObjects: false,
      defaultKeyType: "PLAIN",
      defaultStringType: "QUOTE_DOUBLE",
      doubleQuotedMinMultiLineLength: Number.POSITIVE_INFINITY,
    },
  );
}

const Trailer = v.object({
  loop: v.string(),
  folder: v.optional(v.pipe(v.string(), v.regex(/^(?!(?:.*[/\\])?\.\.(?:[/\\]|$))/s)), ""),
  criteria: v.optional(
    v.array(v.looseObject({ id: v.string(), baseline: v.optional(v.pipe(v.string(), v.hexadecimal())) })),
    [],
  ),
  gates: v.optional(v.unknown()),
  unpin: v.optional(v.unknown()),
  setup: v.optional(v.unknown()),
  checkTime: v.optional(v.unknown()),
  leftOut: v.optional(v.array(v.string()), []),
});

export interface RecordedChecks {
  contract: Contract;
  /** The tree that each number is compared with. */
  baselines: Map<string, string>;
  /** What the trailer does not hold, and why. */
  leftOut: string[];
}

/** The last such trailer in the message of `commit`, as a contract for the repository at `root`. A squash may have indented it. */
export function checksIn(message: string, commit: string, root: string): RecordedChecks | undefined {
  const text = message.match(new RegExp(`^( *)${CHECKS_TRAILER}:(?:\\n\\1 .*)+`, "gm"))?.at(-1);
  if (!text) return undefined;
  try {
    const data = parse(text, (_, value) => (typeof value === "string" ? value.split(ROOT).join(root) : value));
    const { loop, folder, criteria, gates, unpin, setup, checkTime, leftOut } = v.parse(Trailer, data[CHECKS_TRAILER]);
    const settings = v.parse(SettingsSchema, {
      name: loop,
      criteria: criteria.map(({ baseline: _, ...criterion }) => ({ claim: criterion.id, ...criterion })),
      gates,
      maker: DEFAULTS.maker,
      workspace: { setup, unpin },
      budget: { checkTime },
    });
    const file = join(root, folder, CONTRACT_FILE);
    const contract = { ...settings, name: loop, goal: loop, checker: settings.maker, file, hash: digest(text) };
    return {
      contract,
      leftOut,
      baselines: new Map(criteria.flatMap(({ id, baseline }) => (baseline ? [[id, baseline]] : []))),
    };
  } catch (error) {
    throw new Refusal(
      `The ${CHECKS_TRAILER} of the commit ${commit} cannot be read: ${messageOf(error)}`,
      "Give a contract with --contract.",
    );
  }
}
