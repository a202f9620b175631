// What `npm run build` and `bun run build` run. The script called "build" has to stay empty: for a git dependency that
// has one, npm runs a second install inside the first, and under --global the two destroy each other's files.
// So npm gets here by "prebuild", and Bun, which finds no script, by this file's name.
process.argv.splice(2, 0, "build");
await import("./scripts/task.mjs");
