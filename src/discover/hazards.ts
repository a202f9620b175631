// Each pattern is tried on a command without its wrappers, with a space at its end.
const WATCHES = [
  / --(watch(All)?|watch-\w+|continuous|looponfail|ui|interactive|inspect-brk|pdb|serve)(=true)? /,
  /^(nodemon|watchexec|watchman\S*|entr|ptw|pytest-watch\S*|guard|bacon|air|chokidar|onchange|watch|ibazel|ghcid) /,
  /^(cargo-watch|sphinx-autobuild|cypress open|mix test\.watch|sbt \S*~\S*) /,
  /^(tsc|mocha|vitest|ava|rollup|webpack|zig|tsup) (.* )?-w /,
  /^(vitest|dotnet|cargo) (watch|dev) /,
];
const SERVES = [
  /^(serve|http-server|http\.server|live-server|webpack-dev-server|uvicorn|gunicorn|flask run|mix phx\.server) /,
  /^vite $|^hugo (.* )?server? /,
];
const PUBLISHES = [
  /^(gradle|mvn|sbt|rake|turbo|nx|lerna) (.* )?\S*(publish|deploy|upload|release:|ci-release|:watch|bootRun)/,
  /^(semantic-release|release-it|np|gh-pages|goreleaser|vercel|gh release|git tag|rake release) /,
  /^((terraform|tofu|pulumi) (apply|destroy|up)|kubectl (apply|delete)|helm (install|upgrade)) (?!.*--dry-run)/,
];
const REWRITES = [
  / --(fix|fix-only|write|apply|apply-unsafe|in-place|auto-?correct(-all)?|bless|overwrite)(=true)? /,
  / --?(update-?[sS]napshots?|snapshot-update|update) /,
  /^(prettier|gofmt|gofumpt|goimports|shfmt|codespell|typos) (.* )?-\w?w /,
  /^(jest|vitest|ava) (.* )?-u /,
  /^(rubocop (.* )?-[aA]|clang-format (.* )?-i|go fmt|phpcbf|(gradle|mvn) .*(spotless:?[aA]pply|ktlintFormat)) /,
  /^(black|isort|rustfmt|stylua|pint|php-cs-fixer fix|(ruff|mix|dart|dotnet) format|(cargo|deno|zig|terraform|tofu|hatch|dprint|golangci-lint) fmt) (?!.*(-check|-diff|--dry-run|--test|--verify-no|--set-exit))/,
];
const HAZARDS = [...WATCHES, ...SERVES, ...PUBLISHES, ...REWRITES];
const HAZARDOUS_VERB =
  /^(?!karma |docker.compose |systemctl |service |minikube |pg_ctl )\S+ (\S+ )?(watch|serve|server|runserver|dev|start|preview|publish|deploy|gh-deploy|upload|push|hex\.publish) /;

const CHORES =
  /^(echo|printf|true|false|:|exit|return|set|unset|export|source|\.|test|\[|cat|ls|pwd|rm|rimraf|cp|mv|ln|mkdir|rmdir|touch|chmod|chown|sleep|which|command|type|tee|curl|wget|tar|unzip|apt|apt-get|brew|choco|pip3?|rustup|local|shift|trap|open|head|tail|codecov|coveralls) /;
const PREPARES = [
  /^(?!mvn )\S+ (\S+ )?(install|add|sync|init|new|create|get|restore|download) /,
  /^(git|gh|npm ci|uv pip|coverage \w+|(pnpm|yarn|npm|bun) i) /,
  /^node -[ep] (console\.\w+|process\.exit)\(/,
  / (--(help|version|no-run|co|collect-only|list(-tests|-sessions|envs|Tests)?|notest|install-only|show-only|init)|-h) /,
  /^gradle .* -x test |^mvn .*-D(skipTests|maven\.test\.skip)/,
];

/**
 * Whether a command watches, serves, publishes or rewrites files. Nothing that does is ever proposed.
 * For a known checking tool, a word like `server` is a folder and not a verb.
 */
export const isHazard = (line: string, isKnownTool = false): boolean =>
  !CHORES.test(line) && (HAZARDS.some((pattern) => pattern.test(line)) || (!isKnownTool && HAZARDOUS_VERB.test(line)));

/** Whether a command does nothing that could check a project. */
export const isInert = (line: string): boolean => CHORES.test(line) || PREPARES.some((pattern) => pattern.test(line));

/** Whether a test command picks out some of the tests. */
export const isNarrow = (line: string): boolean =>
  / (-k|--?(run|bench|fuzz|filter|tests|doc|lib|ignored|package|grep|testNamePattern|only|example|pl)|-Dtest)[ =](?!$)|::|^cargo .*(-p|--test|--doc|--lib|--ignored) |^gradle .*\w:\w/.test(
    line,
  ) || / (\.\/)?tests?\/\w| [^\s*]*(test_\w+\.py|\.test_[\w.]+|[._](test|spec)\.\w+) /.test(line);
