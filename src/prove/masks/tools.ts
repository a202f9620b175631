// What a command is for, as far as its name and arguments tell.
import { basename } from "node:path";
import { checkOf, flagAmong, flagsOf, type KnownCheck } from "../runner-calls.ts";

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const INTERPRETERS = /^(?:node|nodejs|tsx|ts-node|bun|deno|(?:python|pypy)[\d.]*|py|ruby|perl|php|lua|Rscript|fish)$/;

/** They do chores, and are taken to succeed. */
const CHORES =
  words(`: true echo printf pwd cat tee head tail sed awk gawk cut tr sort uniq wc nl tac rev column fold fmt
  paste less more rm rmdir mkdir cp mv ln touch chmod chown mktemp dirname basename realpath readlink date sleep seq yes
  uname hostname whoami id nproc getconf sysctl printenv env tput clear tar gzip gunzip zip unzip du df find sync ts dd
  umask ulimit alias unalias disown jobs times rimraf del-cli mkdirp shx install logger notify-send say ps base64 od`);

/** They answer a question or tend the surroundings. Either status may be the usual one. */
const QUERIES = words(`git docker docker-compose podman kubectl curl wget nc ping ls stat kill pkill killall pgrep lsof
  fuser jq yq expr pip pip3 apt apt-get brew gem npm pnpm yarn corepack rustup open xdg-open systemctl codecov coveralls`);
/** The uses of those that may be a check. */
const MAY_CHECK =
  /^(?:(?:docker|docker-compose|podman|kubectl) .*\b(?:run|exec|build)\b|curl .*(?:--fail|-[sSL]*f)|jq -e|\w+ audit)/;
const ASSERTIONS = words("grep egrep fgrep rg diff cmp");

/** Flags that mean the same to many tools. A runner declares its own. */
const CHECKS_NOTHING =
  words(`--version -version --help -h --init --show-config --list -list --clean --watch --fix --write
  --autocorrect`);
const HIDES_FAILURE = ["--exit-zero", "--exit-code=0", "--soft-fail", "--no-fail-on-issues"];

const TEST_NAME =
  /(?:^|[^a-z])(?:tests?|specs?|e2e)(?:[^a-z]|$)|^(?:run[-_]?)?(?:tests|checks?|lint|verify|typecheck|validate|ci)(?:[:.]|$)/i;
const CHORE_NAME =
  /clean|set-?up|tear-?down|prepare|seed|serve|fixture|report|start|stop|install|update|fix|gen|helper|data|db|env|mock|watch|list|upload/i;

/** Whether a script, file or task is named as a test is. */
export function isTestName(name: string): boolean {
  const [own = "", folder = ""] = name.split("/").reverse();
  return (TEST_NAME.test(own) || /^(?:tests?|spec)$/.test(folder)) && !CHORE_NAME.test(own);
}

export const programName = (path: string): string => basename(path).replace(/\.(?:exe|cmd|bat)$|(?<=.)@[\w.^~-]+$/, "");

export const isChore = (name: string): boolean => CHORES.has(name);

export interface Purpose {
  kind: "tester" | "unit" | "program" | "assertion" | "query" | "chore";
  tool: string;
  /** What makes it a tester. */
  check?: KnownCheck;
}

function checkIn(tool: string, args: readonly string[]): KnownCheck | undefined {
  const check = checkOf([tool, ...args]);
  return check?.rule.mayFail ? undefined : check;
}

export function purposeOf([program = "", ...args]: readonly string[]): Purpose {
  const tool = programName(program);
  const module = INTERPRETERS.test(tool) && !tool.startsWith("node") ? args.indexOf("-m") : -1;
  if (module >= 0) return purposeOf(args.slice(module + 1));
  const check = checkIn(tool, args);
  if (check) {
    const asks =
      flagAmong(args, [...CHECKS_NOTHING, ...flagsOf(tool, "checksNothing")]) ||
      (args.length === 1 && /^(?:-V|version)$/.test(args[0] ?? ""));
    return asks ? { kind: "program", tool } : { kind: "tester", tool, check };
  }
  const inProject = program.includes("/") && !/^\/(?:usr\/)?bin\//.test(program);
  if (!inProject && CHORES.has(tool)) return { kind: "chore", tool };
  if (ASSERTIONS.has(tool) || (tool === "git" && args.includes("--exit-code"))) return { kind: "assertion", tool };
  if (MAY_CHECK.test([tool, ...args.slice(0, 5)].join(" "))) return { kind: "program", tool };
  if (QUERIES.has(tool) || args.includes("--version")) return { kind: "query", tool };
  if (!INTERPRETERS.test(tool)) return { kind: isTestName(program) ? "unit" : "program", tool };
  const inline = args.some((arg) => /^(?:-[cep]|--eval)$/.test(arg));
  const index = inline ? -1 : args.findIndex((arg) => !arg.startsWith("-") && /[./]/.test(arg));
  const file = args[index] ?? "";
  const script = basename(file).replace(/\.[cm]?js$/, "");
  if (checkIn(script, args.slice(index + 1))) return purposeOf([script, ...args.slice(index + 1)]);
  return { kind: isTestName(file) ? "unit" : "program", tool: `${tool} ${file}` };
}

/** The option that tells a tester to exit 0 whatever it finds. */
export const forgivingOption = (tool: string, args: readonly string[]): string | undefined =>
  flagAmong(args, [...HIDES_FAILURE, ...flagsOf(tool, "hidesFailure")]);

const PRESENTATION =
  /^(?:-f|-o|-R|--(?:format|formatter|reporter|output|output-file|output-format|junitxml|junit-xml))$/;

/** The arguments that decide the status: a run for a report and a run for the status are the same check. */
export const decisive = (args: readonly string[]): string[] =>
  args.filter(
    (arg, index) =>
      !PRESENTATION.test(arg.split("=")[0] ?? "") &&
      !PRESENTATION.test(args[index - 1] ?? "") &&
      !/^(?:-v+|-q|--verbose|--quiet|--json|--pretty|--(?:no-)?color|--statistics)$/.test(arg),
  );
