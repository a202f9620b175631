import { byteSize, counted, plain } from "../system/text.ts";
import type { FoldersInUse } from "../workspace/disk-use.ts";

const sum = (loops: FoldersInUse[]): string => byteSize(loops.reduce((total, { bytes }) => total + bytes, 0));

const loopLines = ({ project, name, bytes, running, folders }: FoldersInUse): string[] => [
  `The loop "${name}" of ${project}: ${byteSize(bytes)}${running ? ", in use" : ""}`,
  ...folders.map((folder) => `  ${folder.name.padEnd(11)}${byteSize(folder.bytes).padStart(7)}  ${folder.path}`),
];

export function foldersText(loops: FoldersInUse[], all = false): string {
  if (loops.length === 0)
    return all
      ? "No loop has any folders."
      : "This loop has no folders. `proofloop folders --all` shows those of other projects.";
  const total = loops.length > 1 ? [`In all: ${sum(loops)}.`] : [];
  return plain(
    [
      ...loops.flatMap(loopLines),
      ...total,
      `Remove them with ${all ? "`proofloop folders --all --remove`" : "`proofloop folders --remove`"}. No work is lost by that.`,
    ].join("\n"),
  );
}

export function removalText(removed: FoldersInUse[], kept: FoldersInUse[]): string {
  const lines = [
    removed.length > 0
      ? `Removed the folders of ${counted(removed.length, "loop")}, which took ${sum(removed)}.`
      : "Nothing was removed.",
    ...kept.map(
      ({ project, name }) => `The loop "${name}" of ${project} is running. End it with \`proofloop stop\` first.`,
    ),
  ];
  return plain(lines.join("\n"));
}
