// Units for the schedulers of one machine. Pure.

import { EXIT_CODES } from "../../loop/stop.ts";
import { shellWord, xmlText } from "../../system/text.ts";
import { BUSY_EXIT } from "../../workspace/run-lock.ts";
import { calendarOf, cronTimes, hashComment, type Job, type Unit, xmlComment } from "./unit.ts";

/** A run that ends for a reason, or finds another under way, has not failed. */
const ORDERLY_EXITS = [...Object.values(EXIT_CODES), BUSY_EXIT].filter(Boolean).sort((a, b) => a - b);

const systemdWord = (word: string): string => `"${word.replace(/[\\"]/g, "\\$&").replace(/[%$]/g, "$&$&")}"`;

/** The most bytes that cron takes for a command. */
const CRON_LIMIT = 990;
const AFTER_START_SECONDS = 600;

/** Only a calendar timer makes up for a run that was due while the machine was off. Any other counts anew from each start. */
function timerSettings(everyMs: number): string {
  const [times, seconds] = [calendarOf(everyMs), Math.round(everyMs / 1000)];
  if (!times)
    return `# This interval fits no calendar, so each start of the timer brings one run more than is counted above.
OnActiveSec=${Math.min(seconds, AFTER_START_SECONDS)}s
OnUnitActiveSec=${seconds}s`;
  return `OnCalendar=${times.weekday ? "Mon " : ""}*-*-* ${times.hours ?? "*"}:${times.minutes}:00\nPersistent=true`;
}

export function systemd({ label, command, path, everyMs, cost }: Job): Unit {
  const arm = `Save both files in ~/.config/systemd/user, then: systemctl --user enable --now ${label}.timer
To have it run while you are logged out: loginctl enable-linger`;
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
${timerSettings(everyMs)}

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
  const words = ["env", `PATH=${path}`, ...command];
  // cron ends a command at a bare %, and takes one backslash off an escaped one.
  const direct = words.map((word) => word.split("%").map(shellWord).join("\\%")).join(" ");
  const [fits, script] = [Buffer.byteLength(direct) <= CRON_LIMIT, `.config/proofloop/${label}.sh`];
  const arm = `${fits ? "Add" : `The command is too long for cron. Save ${label}.sh as ~/${script}, then add`} the line below with: crontab -e
cron skips a run that is due while the machine is off. On a laptop, use systemd or launchd.`;
  const line = `${cronTimes(everyMs)} ${fits ? direct : `sh "$HOME/${script}"`}`;
  const files = [
    { name: `${label}.cron`, text: `${hashComment(cost, arm)}\n${line}\n` },
    { name: `${label}.sh`, text: `${hashComment(`${label}.sh`)}\nexec ${words.map(shellWord).join(" ")}\n` },
  ];
  return { arm, files: fits ? files.slice(0, 1) : files };
}

/** launchd makes up for a calendar's time that the machine slept through, but not for an interval's. */
function launchdTimes(everyMs: number): string {
  const times = calendarOf(everyMs);
  if (!times) return `<key>StartInterval</key><integer>${Math.round(everyMs / 1000)}</integer>`;
  const field = (key: string, value?: number): string =>
    value === undefined ? "" : `<key>${key}</key><integer>${value}</integer>`;
  const entries = (times.hours ?? [undefined]).flatMap((hour) =>
    times.minutes.map(
      (minute) => `    <dict>${field("Weekday", times.weekday)}${field("Hour", hour)}${field("Minute", minute)}</dict>`,
    ),
  );
  return `<key>StartCalendarInterval</key>\n  <array>\n${entries.join("\n")}\n  </array>`;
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
  ${launchdTimes(everyMs)}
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
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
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
