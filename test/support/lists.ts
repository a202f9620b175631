// One list in each format. In each, quantities are done, and the discount goes before the receipt that stands above it.
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const story = (id, title, priority, passes) => ({
  id,
  title,
  acceptanceCriteria: [`${title} works`],
  priority,
  passes,
});
const task = (id, title, status, more) => ({ id, title, details: `${title} works`, status, ...more });
const bead = (id, title, status, more) => JSON.stringify({ id, title, description: `${title} works`, status, ...more });

export const LISTS = {
  "prd.json": {
    text: json({
      userStories: [
        story("S-1", "Count", 1, true),
        story("S-3", "Receipt", 3, false),
        story("S-2", "Discount", 2, false),
      ],
    }),
    finished: (text) => text.replaceAll("false", "true"),
  },
  "tasks.json": {
    text: json({
      master: {
        tasks: [
          task(1, "Count", "done"),
          task(3, "Receipt", "pending", { priority: "high", dependencies: [1, "2"] }),
          task(2, "Discount", "in-progress", { subtasks: [task(1, "Codes", "done"), task(2, "Refusal", "pending")] }),
          task(4, "Animate", "deferred"),
        ],
      },
    }),
    finished: (text) => text.replace(/pending|in-progress/g, "done"),
  },
  "issues.jsonl": {
    text: `${bead("c-1", "Count", "closed")}
${bead("c-3", "Receipt", "open", { priority: 0, dependencies: [{ depends_on_id: "c-2", type: "blocks" }] })}
${bead("c-2", "Discount", "in_progress", { priority: 2 })}
${bead("c-4", "Drop", "tombstone")}
`,
    finished: (text) => text.replace(/"open"|"in_progress"/g, '"closed"'),
  },
  "plan.md": {
    text: `# Cart

### S-1: Count

- [X] Count works

### S-3: Receipt

**Depends on:** S-2

- [ ] Receipt works

### S-2: Discount

- [x] Codes work
- [~] Discount works

## Optional

* [ ] Animate
`,
    finished: (text) => text.replace(/- \[[ ~]\]/g, "- [x]"),
  },
};
