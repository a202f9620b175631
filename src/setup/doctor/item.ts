/** One line of the checklist. */
export interface Item {
  topic: "check" | "agents" | "budget" | "workspace" | "readiness" | "drill";
  /** `fail`: a run would be refused, or could not be trusted. `warn`: it would run, with a risk. */
  status: "ok" | "warn" | "fail";
  detail: string;
  fix?: string;
}

type Statuses = Record<Item["status"], (detail: string, fix?: string) => Item>;

export const about = (topic: Item["topic"]): Statuses => ({
  ok: (detail) => ({ topic, status: "ok", detail }),
  warn: (detail, fix) => ({ topic, status: "warn", detail, fix }),
  fail: (detail, fix) => ({ topic, status: "fail", detail, fix }),
});
