export type Role = "maker" | "checker";

export type JsonSchema = Record<string, unknown>;

/** A model server: the contract's `url` and `api`, and the value of the variable that `keyFrom` names. */
export interface Endpoint {
  url: string;
  api: "openai" | "anthropic";
  key?: string;
}

/** One call to an agent, as the core asks for it. */
export interface AgentRequest {
  role: Role;
  /**
   * Set for a checker that has a scratch copy, in which it should be able to run commands and write files.
   * Without it, a checker must not be able to write.
   */
  mayRun?: boolean;
  prompt: string;
  /** Where the process starts: a maker's workspace, or a checker's scratch copy. */
  directory: string;
  /**
   * The user's own folder, of which `directory` is a copy. Left out for an agent that works in place.
   * It is there so that an adapter can look up what its agent keeps by path, such as trust. Do not show it to the model.
   */
  checkout?: string;
  /** The contract's `model`. */
  model?: string;
  /** The contract's `command`: the program to use in place of the adapter's own. */
  command?: string[];
  /** The contract's `args`. The core puts them after the launch's own. */
  args: string[];
  /** The user's environment, with the contract's `env`. */
  env: Record<string, string | undefined>;
  /** A folder outside the workspace for the launch's `files`. It lasts as long as the call. */
  scratch: string;
  /** Commands to deny, where the agent can deny any. */
  forbid: string[];
  /** What is left of the campaign's dollar cap, if it has one. */
  remainingUsd?: number;
  /** The same for its token cap. */
  remainingTokens?: number;
  /** The schema of the JSON object that has to end the reply, for an agent that can hold its model to one. */
  replySchema?: JsonSchema;
  /** Only for an adapter that has `abilities.endpoint`. No variable of its process holds the key. */
  endpoint?: Endpoint;
  /**
   * Only tries the `endpoint`, with no retry, and replies with the model's name. With `tools` the model gets the prompt
   * once, and the tools that it calls are reported and not run.
   */
  probe?: "model" | "tools";
  /** The command that runs the adapter's `main` in a process of its own. */
  main: string[];
  /** What will confine the process, if anything. A sandbox of the agent's own can start only inside bubblewrap. */
  sandbox?: "bubblewrap" | "landlock" | "sandbox-exec";
  /** The tools' caches and `workspace.writable`, which a sandbox of the agent's own should let its commands write. */
  writable?: string[];
}

export interface Launch {
  /** The program and its arguments. No shell is involved. */
  command: string[];
  /** Added to the request's `env`. */
  env?: Record<string, string>;
  /** Written to standard input, which is then closed. */
  stdin?: string;
  /** Written to the request's `scratch` folder before the start: file names and their text. */
  files?: Record<string, string>;
  /** The folders and files in which the program keeps its sessions and its login. Any sandbox lets it write them. */
  state?: string[];
  /**
   * For a program whose own sandbox cannot start inside the request's. With `narrow` the launch has turned it off, and the
   * core allows only the writes that `strict` does. With `own` the launch keeps it, and the core adds none.
   */
  sandbox?: "narrow" | "own";
}

/** A figure that the agent did not give is left out, never zero. */
export interface Usage {
  /** All input, cached or not. */
  inputTokens?: number;
  /** The parts of `inputTokens` that were read from a cache, and written to one. */
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  /** All output, thinking included. */
  outputTokens?: number;
  usd?: number;
}

/** `setup`: no call can work until a person mends something, such as the model's name. */
export type FailureKind =
  "rate-limit" | "authentication" | "billing" | "setup" | "overflow" | "outage" | "permission" | "other";

export interface AgentFailure {
  kind: FailureKind;
  message: string;
  /** When a rate limit ends, in milliseconds since the epoch. */
  resetsAt?: number;
}

export type AgentEvent =
  /** More of the reply. */
  | { type: "text"; text: string }
  /** The whole reply, in place of any text so far. */
  | { type: "reply"; text: string }
  /** What the agent says along the way. It is shown to whoever watches, and is no part of the reply. */
  | { type: "progress"; text: string }
  | { type: "tool"; name: string; detail?: string }
  /** The call's total so far, in place of any earlier one. If it is `closing`, the agent is done and no cap cuts it. */
  | { type: "usage"; usage: Usage; closing?: boolean }
  /**
   * The agent has given its final result. If it is still alive a few seconds later, the core ends it and keeps the result.
   * If it has `pending` work that may start another turn, such as a background task, it is left until its deadline.
   */
  | { type: "done"; pending?: boolean }
  /** The agent has begun another turn, which takes back `done`. So does any `text`, `reply`, `progress` or `tool`. */
  | { type: "working" }
  /** Programs that outlived one of the agent's commands, and were ended with it. The user and the next maker are told. */
  | { type: "left-running"; programs: string[] }
  /** Keeps this line out of the call's log. */
  | { type: "unlogged" }
  /** From the agent's error events or status, never from the model's prose. */
  | { type: "failure"; failure: AgentFailure };

export interface AgentExit {
  /** Left out if the core ended the process. */
  code?: number;
  /** The end of its standard error. */
  stderr: string;
}

/** Turns one line of the agent's standard output into events. */
export interface LineReader {
  (line: string): AgentEvent[];
  /** Called after the last line. */
  end?(exit: AgentExit): AgentEvent[];
}

/** A running agent, for an adapter that talks to it. The core still owns the process and its deadline. */
export interface Conversation {
  /** The next line of the agent's standard output, or undefined once there is no more. */
  read(): Promise<string | undefined>;
  /** Adds to the agent's standard input, which stays open unless the launch has `stdin`. */
  write(text: string): Promise<void>;
  emit(...events: AgentEvent[]): Promise<void>;
  /** Waits for the agent's process to end. */
  ended(): Promise<AgentExit>;
}

export interface CommandResult {
  code: number;
  timedOut: boolean;
  /** Both streams. Of a long output, only the start and the end. */
  output: string;
  /** How many characters are missing from its middle. */
  omitted: number;
  /** The programs that outlived it, which have been ended. */
  leftRunning?: string[];
}

/** The process of an agent that is written in its plugin. It starts in the request's `directory`. */
export interface AgentHost {
  /** The launch's `stdin`. */
  input: string;
  /** Writes a line of standard output, for the adapter's `reader`. */
  print(line: string): void;
  /** Runs a program with no shell. When this returns, nothing that the program started is alive. */
  run(command: string[], timeoutMs: number): Promise<CommandResult>;
}

/** What an agent can do. Leave out what is not known. */
export interface Abilities {
  /** It talks to the request's `endpoint`, and answers a `probe`. */
  endpoint?: boolean;
  /** It reports what a call cost in dollars. */
  usd?: boolean;
  /** It reports tokens. */
  tokens?: boolean;
  /** It reports usage while it works, so that a cap can end a call. */
  liveUsage?: boolean;
  /** It takes `remainingUsd`, and keeps to it by itself. */
  ownBudget?: boolean;
  /** It reports each use of a tool. */
  toolActivity?: boolean;
  /** As a checker without `mayRun` it cannot write. */
  readOnlyChecker?: boolean;
  /** It denies the commands in `forbid`. */
  forbid?: boolean;
}

/** Gives arguments and reads events. The core owns processes, deadlines, logs and retries. */
export interface AgentAdapter {
  name: string;
  /** The program that it starts unless the contract has a `command`. It should answer `--version`. */
  program?: string;
  abilities?: Abilities;
  /** The program's flags that change what it may write. A checker does not inherit `args` that hold one. */
  permissionFlags?: string[];
  launch(request: AgentRequest): Launch | Promise<Launch>;
  /** Called once for each call, so that the reader may keep state. */
  reader?(request: AgentRequest): LineReader;
  /** In place of `reader`, for an agent that must be answered. The call is over when this returns. */
  converse?(conversation: Conversation, request: AgentRequest): Promise<void>;
  /** The agent itself, for one that needs no other program. `launch` starts it with the request's `main`. */
  main?(host: AgentHost): Promise<void>;
}
