import type { Diff, FileDiff } from "../../../workspace/trees/patches.ts";
import { type Html, html } from "../../markup.ts";
import { fileName, omissionWords } from "../phrases.ts";
import { leftOut } from "./parts.ts";

const KINDS: Record<string, string> = { "+": "added", "-": "removed", " ": "same" };

function file(one: FileDiff, open: boolean): Html {
  const { added, removed, lines } = one;
  const omission = omissionWords(one);
  const name = html`<code>${fileName(one)}</code>`;
  const counts = html`<span class="counts"><span class="good">+${added}</span> <span class="bad">−${removed}</span></span>`;
  if (lines.length === 0)
    return html`<div class="file"><p>${name} <span class="soft why">${omission}</span>${added + removed > 0 && counts}</p></div>`;
  return html`<details class="file"${open && html` open`}><summary>${name}${counts}</summary>
<pre>${lines.map((line) => html`<span class="${KINDS[line.charAt(0)] ?? "hunk"}">${line}\n</span>`)}</pre>
${omission && html`<p class="omitted">${omission}</p>`}</details>`;
}

/** With `unfold`, a short diff needs no click. */
export function diffFiles({ files, changed }: Diff, unfold: boolean): Html {
  const open = unfold && files.reduce((sum, { lines }) => sum + lines.length, 0) <= 60;
  return html`${files.length > 0 && html`<div class="diff">${files.map((one) => file(one, open))}</div>`}
${leftOut(changed - files.length, "more file")}`;
}
