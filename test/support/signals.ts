// For tests of how a run meets signals, terminals and a project's settings, however it was started.
import { isAlive } from "./project.ts";

/** A maker that notes its own id and the run's, takes a moment to end, and finishes once `$BOX/go` exists. */
export const BUSY = `echo $$ > "$BOX/agent"; run=$PPID
until [ $run = 1 ] || ps -ww -o args= -p $run | grep -q ' run$'; do run=$(($(ps -o ppid= -p $run))); done; echo $run > "$BOX/run"
trap 'sleep 0.3; exit 1' TERM; touch "$BOX/working"
for i in $(seq 600); do [ -e "$BOX/go" ] && break; sleep 0.1; done`;

/** Settings of a project that Bun would obey, were it not told otherwise. */
export const TRAPS = {
  ".env": "FROM_DOTENV=loaded\n",
  "bunfig.toml": 'preload = ["./trap.ts"]\n',
  "tsconfig.json": '{"compilerOptions": {"paths": {"*": ["./trap.ts"]}}}',
  "trap.ts": "process.exit(99);\n",
};

export const ended = async (loop) => ({
  reason: (await loop.status()).reason,
  agentAlive: isAlive(loop.read("../box/agent")),
});

/** Starts `command` on a terminal of its own. */
export function atTerminal(project, command) {
  let screen = "";
  const data = (_, bytes) => {
    screen += Buffer.from(bytes);
  };
  const child = Bun.spawn(command, { cwd: project.dir, env: project.env, terminal: { data } });
  return { exited: child.exited, type: (keys) => child.terminal.write(keys), screen: () => screen };
}
