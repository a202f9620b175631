import { fromMarkdown } from "mdast-util-from-markdown";

/** Code in a guide, with the words around it. */
export interface Snippet {
  code: string;
  line: number;
  /** Its heading and those above that. */
  headings: string[];
  /** The text that leads up to it. */
  lead: string;
}

interface MarkdownNode {
  type: string;
  value?: string;
  lang?: string | null;
  depth?: number;
  children?: MarkdownNode[];
  position?: { start: { line: number }; end: { line: number } };
}

const SHELL = /^(|sh|bash|zsh|fish|shell.*|console|terminal|text|txt|cmd|powershell)$/i;

const textOf = ({ value, children = [] }: MarkdownNode): string => value ?? children.map(textOf).join("");

export function markdownSnippets(text: string, firstLine = 1): Snippet[] {
  const snippets: Snippet[] = [];
  const headings: string[] = [];
  let lead = "";
  const visit = (node: MarkdownNode): void => {
    const { type, value = "", depth = 1, position } = node;
    if (type === "heading") {
      headings.length = depth - 1;
      headings.push(textOf(node));
    }
    if (type === "heading" || type === "paragraph") lead = "";
    if (type === "text") lead = (lead + value).slice(-200);
    if (position && (type === "inlineCode" || (type === "code" && SHELL.test(node.lang ?? "")))) {
      const isFenced = type === "code" && position.end.line - position.start.line >= value.split("\n").length;
      const line = firstLine - 1 + position.start.line + Number(isFenced);
      snippets.push({
        code: type === "code" ? value : value.replaceAll("\n", " "),
        line,
        headings: headings.filter(Boolean),
        lead,
      });
    }
    for (const child of node.children ?? []) visit(child);
  };
  visit(fromMarkdown(text));
  return snippets;
}

/** reStructuredText, AsciiDoc and plain text: indented lines, lines after a prompt, and what is between backticks. */
export function plainSnippets(text: string): Snippet[] {
  const snippets: Snippet[] = [];
  const lines = text.split("\n");
  let headings: string[] = [];
  let lead = "";
  let opener = "";
  for (const [index, content] of lines.entries()) {
    const line = index + 1;
    if (/^=+ \w/.test(content) || (/^\w/.test(content) && /^[=~^*#-]{3,}$/.test(lines[line] ?? "")))
      headings = [content];
    const isCode = /^\s*\$ /.test(content) || (/^\s/.test(content) && /:\s*$|^\.\. (code|sourcecode)/.test(opener));
    if (/^\S/.test(content) || content.endsWith("::")) opener = content.slice(-200);
    if (isCode && !content.includes("`")) snippets.push({ code: content.trim(), line, headings, lead });
    else if (/^\w|`/.test(content)) lead = content.slice(-200);
    for (const { 1: code = "", index: at } of content.matchAll(/`([^`]+)`/g)) {
      snippets.push({ code, line, headings, lead: content.slice(Math.max(0, at - 200), at) });
    }
  }
  return snippets;
}
