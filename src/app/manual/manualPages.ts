import readme from "../../../README.md?raw";

const SOURCES = import.meta.glob<string>("../../../docs/*.md", { query: "?raw", import: "default", eager: true });

export interface ManualSource {
  name: string;
  title: string;
  markdown: string;
}

/** The position of the page's last link in the README, which is in its table of contents. */
const getSortKey = ({ name }: ManualSource) => readme.lastIndexOf(`(docs/${name}.md)`) + 1 || readme.length;

export const MANUAL_PAGES: ManualSource[] = Object.entries(SOURCES)
  .map(([path, markdown]) => ({ name: /([^/]+)\.md$/.exec(path)![1], title: /^# (.+)/.exec(markdown)![1], markdown }))
  .toSorted((a, b) => getSortKey(a) - getSortKey(b));
