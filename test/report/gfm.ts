import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";

/** As GitHub-flavoured Markdown, with raw HTML let through so that it shows. */
export const rendered = (markdown) =>
  micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });

export const tagsOf = (html) => [...html.matchAll(/<([a-z!][\w-]*)/g)].map(([, tag]) => tag);

/** Where GitHub looks for mentions and references. */
export const outsideCode = (html) => html.replace(/<code[^>]*>.*?<\/code>/gs, " ");
