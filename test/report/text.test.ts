// Escaping and hiding, on generated text.
import { expect, test } from "bun:test";
import fc from "fast-check";
import { markedRedactor, markSecrets } from "../../src/system/secret-marks.ts";
import { block, code, md } from "../../src/views/markdown-text.ts";
import { html } from "../../src/views/markup.ts";
import { Project } from "../support/project.ts";
import { outsideCode, rendered, tagsOf } from "./gfm.ts";

const PIECES = [
  ..."`\\|*_[]()<>!&#@$~-+=:.1a \n\t\"'",
  "```",
  "` `",
  "---",
  "www.",
  "http://",
  "a.com",
  "<b>",
  "&#64;",
  "[ ] ",
  "[^1]",
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 14 }).map((pieces) => pieces.join(""));
const holds = (property, numRuns = 1000) => fc.assert(fc.property(hostile, property), { seed: 8, numRuns });

test("in Markdown, text makes no element but code, and no mention", () => {
  holds((text) => {
    const page = rendered(
      md`${text} x\n\n- ${text} x\n\n| a | b |\n| - | - |\n| ${text} | end |\n\nx ${code(text)} x\n`.source,
    );
    expect(
      tagsOf(page)
        .filter((tag) => tag !== "code")
        .join(" "),
    ).toBe("p ul li table thead tr th th tbody tr td td p");
    expect(page).toContain("<td>end</td>");
    expect(outsideCode(page)).not.toMatch(/@|#\d|:\/\/|www\./);
  });
});

test("in Markdown, text loses nothing but backticks", () => {
  const bare = (text) => text.replace(/[`\s]/g, "");
  const ENTITIES = { lt: "<", gt: ">", quot: '"', amp: "&" };
  holds((text) => {
    const shown = rendered(md`${text}`.source).replace(/<\/?(?:p|code)>/g, "");
    expect(bare(shown.replace(/&(lt|gt|quot|amp);/g, (_all, name) => ENTITIES[name]))).toBe(bare(text));
  }, 500);
});

test("nothing closes a code block", () => {
  holds((text) => expect(tagsOf(rendered(md`${block(text)}after`.source))).toEqual(["pre", "code", "p"]), 300);
});

test("in HTML, only a template makes markup", () => {
  holds((text) => expect(html`${text}`.source).not.toMatch(/[<>"']|&(?!#\d+;)/));
  expect(html`<p>${[html`<b>${0}</b>`, "<i>", false, undefined]}</p>`.source).toBe("<p><b>0</b>&#60;i&#62;</p>");
});

test("a marked secret is hidden wherever it stands, and is not stored", () => {
  using project = new Project({}, { git: false });
  const places = { project: project.dir, vault: project.box };
  markSecrets(places, ["s3cr3t-värde", "värde-and-more"]);
  const redact = markedRedactor(places);
  holds((text) => {
    expect(redact(`${text}s3cr3t-värde${text}s3cr3t-värde-and-more`)).toBe(`${text}[redacted]${text}[redacted]`);
  }, 300);
  expect(project.read(`${project.box}/secret-marks`)).toMatch(/^(?:\d+ -?\d+\n)+$/);
});
