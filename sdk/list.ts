/** The text of `intake.plan`, or what `intake.command` printed. */
export interface WorkList {
  /** Without a byte order mark, and with `\n` line ends. */
  text: string;
  /** The plan's path as the contract gives it. Undefined for a command's output. */
  file?: string;
  /** A file of the project, by its path from the plan's folder, as it was when the run first asked for it. */
  beside(path: string): Promise<string | undefined>;
}

/** A place that shows whether an item is done. The core writes `done` or `open` there, and changes nothing else. */
export interface Mark {
  /** Offsets into the list's `text`, as `slice` takes them. */
  start: number;
  end: number;
  done: string;
  open: string;
}

export interface WorkItem {
  /** The list's own name for the item, such as `US-7`. */
  id?: string;
  /** What an item without an `id` is known by. The default is its title. It must not change when the item is marked. */
  key?: string;
  title: string;
  /** All else that the item asks for. */
  text?: string;
  /** What helps to understand it and asks for nothing, such as its heading. */
  context?: string;
  done?: boolean;
  /** Why it is not for the loop, such as "deferred". The run says so. */
  leftOut?: string;
  /** The lowest goes first. Items without one go last, and equals keep the list's order. */
  priority?: number;
  /** The `id` or `key` of each item that must be done first. */
  needs?: string[];
  /** It is a whole phase of work, which the planner breaks down. */
  needsPlan?: boolean;
  marks?: Mark[];
  /** The text that adds this item at the end of another copy of the list, if the format allows that. */
  entry?: string;
}

/** Reads one format of work list. An item supplies a claim, never a command. */
export interface ListReader {
  name: string;
  /** Globs for the plan's file name. Every reader is offered a command's output. */
  files: string[];
  /** Every item, the finished ones too. Undefined for another format. Throws if the list is damaged. */
  read(list: WorkList): WorkItem[] | undefined | Promise<WorkItem[] | undefined>;
}
