// What holds for any tool, and programs that are no runners. Each runner declares what is particular to it.
import { callMatches, checkOf, flagAmong, flagsOf } from "../prove/runner-calls.ts";
import { callIn } from "./tools.ts";

// Each pattern is tried on a command without its wrappers, with a space at its end.
const WATCHES = [
  / --(watch(All)?|watch-\w+|continuous|ui|interactive|inspect-brk|serve)(=true)? /,
  /^(nodemon|watchexec|watchman\S*|entr|ptw|guard|bacon|air|chokidar|onchange|\S+-watch\S*|watch|ibazel|ghcid|sphinx-autobuild) /,
];
const SERVES = /^(serve|http-server|http\.server|live-server|webpack-dev-server|uvicorn|gunicorn|flask run) /;
const PUBLISHES = [
  /^(semantic-release|release-it|np|gh-pages|goreleaser|vercel|gh release|git tag) /,
  /^((terraform|tofu|pulumi) (apply|destroy|up)|kubectl (apply|delete)|helm (install|upgrade)) (?!.*--dry-run)/,
];
const REWRITES = [
  / --(fix|fix-only|write|apply|apply-unsafe|in-place|auto-?correct(-all)?|bless|overwrite)(=true)? /,
  / --?(update-?[sS]napshots?|snapshot-update|update) /,
];
const HAZARDS = [...WATCHES, SERVES, ...PUBLISHES, ...REWRITES];
const HAZARDOUS_VERB =
  /^(?!docker.compose |systemctl |service |minikube |pg_ctl )\S+ (\S+ )?(watch|serve|server|runserver|dev|start|preview|publish|deploy|gh-deploy|upload|push|hex\.publish) /;

const CHORES =
  /^(echo|printf|true|false|:|exit|return|set|unset|export|source|\.|test|\[|cat|ls|pwd|rm|rimraf|cp|mv|ln|mkdir|rmdir|touch|chmod|chown|sleep|which|command|type|tee|curl|wget|tar|unzip|apt|apt-get|brew|choco|pip3?|rustup|local|shift|trap|open|head|tail|codecov|coveralls) /;
const PREPARING_VERB = /^\S+ (\S+ )?(install|add|sync|init|new|create|get|restore|download) /;
const PREPARES = [
  /^(git|gh|npm ci|uv pip|coverage \w+|(pnpm|yarn|npm|bun) i) /,
  /^node -[ep] (console\.\w+|process\.exit)\(/,
  / (--(help|version|list|init)|-h) /,
];

/**
 * Whether a command watches, serves, publishes or rewrites files. Nothing that does is ever proposed.
 * For a known checking tool, a word like `server` is a folder and not a verb.
 */
export const isHazard = (line: string, isKnownTool = false): boolean =>
  !CHORES.test(line) &&
  (HAZARDS.some((pattern) => pattern.test(line)) ||
    callMatches(callIn(line), "unsafe") ||
    (!isKnownTool && HAZARDOUS_VERB.test(line)));

/** Whether a command does nothing that could check a project. */
export function isInert(line: string): boolean {
  const [program = "", ...args] = callIn(line);
  // A runner may declare that such a verb checks.
  if (PREPARING_VERB.test(line) && !checkOf([program, ...args])?.rule.command) return true;
  const checksNothing = flagAmong(args, flagsOf(program, "checksNothing")) !== undefined;
  return checksNothing || CHORES.test(line) || PREPARES.some((pattern) => pattern.test(line));
}

/** Whether a test command picks out some of the tests. */
export const isNarrow = (line: string): boolean =>
  / (-k|--?(run|bench|fuzz|filter|tests|doc|lib|ignored|package|grep|only|example))[ =](?!$)|::/.test(line) ||
  callMatches(callIn(line), "narrows") ||
  / (\.\/)?(tests?|spec)\/\w| [^\s*]*(test_\w+\.py|\.test_[\w.]+|[._](test|spec)\.\w+) /.test(line);
