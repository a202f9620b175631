import type { AgentEvent } from "proofloop/sdk";
import * as v from "valibot";

export const SystemEvent = v.object({
  type: v.literal("system"),
  subtype: v.string(),
  task_id: v.optional(v.string(), ""),
  tasks: v.optional(v.array(v.object({ task_id: v.string() })), []),
});

/** These tools have the agent woken later, and its stream does not say whether a wake-up is still due. */
const SCHEDULERS = ["ScheduleWakeup", "CronCreate"];

/** Claude Code prints a result after each turn, and starts another turn when a background task ends or a timer fires. */
export class Turns {
  private tasks = new Set<string>();
  private scheduled = false;
  private idle = false;

  working(tools: string[] = []): AgentEvent {
    this.idle = false;
    this.scheduled ||= tools.some((tool) => SCHEDULERS.includes(tool));
    return { type: "working" };
  }

  done(): AgentEvent {
    this.idle = true;
    return { type: "done", pending: this.scheduled || this.tasks.size > 0 };
  }

  system({ subtype, task_id: task, tasks }: v.InferOutput<typeof SystemEvent>): AgentEvent[] {
    if (subtype === "init") return [this.working()];
    if (subtype === "task_started") this.tasks.add(task);
    else if (subtype === "task_notification") this.tasks.delete(task);
    else if (subtype === "background_tasks_changed") this.tasks = new Set(tasks.map(({ task_id }) => task_id));
    else return [];
    return this.idle ? [this.done()] : [];
  }
}
