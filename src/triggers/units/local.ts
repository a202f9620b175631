// Units for the schedulers of one machine. Pure.

import { EXIT_CODES } from "../../loop/stop.ts";
import { shellWord, xmlText } from "../../system/text.ts";
import { BUSY_EXIT } from "../../workspace/run-lock.ts";
import { cronTimes, hashComment, type Job, type Unit, xmlComment } from "./unit.ts";

/** A run that ends for a reason, or finds another under way, has not failed. */
const ORDERLY_EXITS = [...Object.values(EXIT_CODES), BUSY_EXIT].filter(Boolean).sort((a, b) => a - b);

const systemdWord = (word: string): string => `"${word.replace(/[\\"]/g, "\\$&").replace(/[%$]/g, "$&$&")}"`;

export function systemd({ label, command, path, everyMs, cost }: Job): Unit {
  const arm = `Save both files in ~/.config/systemd/user, then: systemctl --user enable --now ${label}.timer`;
  // systemd refuses quotes in a program's path, but not in an argument.
  const service = `${hashComment(`${label}.service`, cost, arm)}
[Unit]
Description=${label}

[Service]
Type=oneshot
ExecStart=/usr/bin/env ${[`PATH=${path}`, ...command].map(systemdWord).join(" ")}
SuccessExitStatus=${ORDERLY_EXITS.join(" ")}
KillMode=mixed
`;
  const timer = `${hashComment(`${label}.timer`)}
[Unit]
Description=${label}

[Timer]
OnActiveSec=${Math.round(everyMs / 1000)}s
OnUnitActiveSec=${Math.round(everyMs / 1000)}s

[Install]
WantedBy=timers.target
`;
  return {
    arm,
    files: [
      { name: `${label}.service`, text: service },
      { name: `${label}.timer`, text: timer },
    ],
  };
}

export function cron({ label, command, path, everyMs, cost }: Job): Unit {
  const arm = "Add the line below with: crontab -e";
  // cron ends a command at a bare %, and takes one backslash off an escaped one.
  const line = ["env", `PATH=${path}`, ...command].map((word) => word.split("%").map(shellWord).join("\\%")).join(" ");
  return {
    arm,
    files: [{ name: `${label}.cron`, text: `${hashComment(cost, arm)}\n${cronTimes(everyMs)} ${line}\n` }],
  };
}

export function launchd({ label, command, directory, path, everyMs, cost }: Job): Unit {
  const file = `~/Library/LaunchAgents/${label}.plist`;
  const arm = `Save this as ${file}, then: launchctl bootstrap gui/$(id -u) ${file}`;
  const text = `<?xml version="1.0" encoding="UTF-8"?>
${xmlComment(cost, arm)}
<plist version="1.0">
<dict>
  <key>Label</key><string>${label}</string>
  <key>ProgramArguments</key>
  <array>
${command.map((word) => `    <string>${xmlText(word)}</string>`).join("\n")}
  </array>
  <key>WorkingDirectory</key><string>${xmlText(directory)}</string>
  <key>EnvironmentVariables</key><dict><key>PATH</key><string>${xmlText(path)}</string></dict>
  <key>StartInterval</key><integer>${Math.round(everyMs / 1000)}</integer>
</dict>
</plist>
`;
  return { arm, files: [{ name: `${label}.plist`, text }] };
}

/** One argument of a Windows command line, where a backslash is special only before a quote. */
const windowsWord = (word: string): string =>
  /^[^\s"]+$/.test(word)
    ? word
    : `"${word.replace(/(\\*)("|$)/g, (_, slashes: string, quote: string) => slashes + slashes + (quote && '\\"'))}"`;

export function windows({ label, command: [program = "", ...args], directory, everyMs, cost }: Job): Unit {
  const arm = `Save this as ${label}.xml, then: schtasks /create /tn ${label} /xml ${label}.xml`;
  const text = `<?xml version="1.0"?>
${xmlComment(cost, arm)}
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT${Math.round(everyMs / 60_000)}M</Interval></Repetition>
      <StartBoundary>2025-01-01T02:17:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec>
      <Command>${xmlText(windowsWord(program))}</Command>
      <Arguments>${xmlText(args.map(windowsWord).join(" "))}</Arguments>
      <WorkingDirectory>${xmlText(directory)}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
`;
  return { arm, files: [{ name: `${label}.xml`, text }] };
}
