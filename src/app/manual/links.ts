const MANUAL_HASH = "#/manual";
const DEFAULT_PAGE = "app";

/** `section` is the name of a file in `docs/` without its extension, optionally followed by "#" and an anchor. */
export function getManualHref(section: string): string {
  return `${MANUAL_HASH}/${section.replace("#", "/")}`;
}

/** The inverse of `getManualHref`. */
export function parseManualHash(hash: string): { pageName: string; anchor?: string } {
  const [pageName, anchor] = hash.slice(MANUAL_HASH.length + 1).split("/");
  return { pageName: pageName || DEFAULT_PAGE, anchor };
}

/** Converts a link in the Markdown of `pageName` to one in the app. Undefined for a file that the app does not show. */
export function resolveManualLink(href: string, pageName: string): string | undefined {
  if (/^\.\.\/models\//.test(href)) return "#/models";
  const match = /^(?:([\w-]+)\.md)?(#.+)?$/.exec(href);
  return match ? getManualHref((match[1] ?? pageName) + (match[2] ?? "")) : undefined;
}

/** The anchor that GitHub gives a heading, which the links in `docs/` use. */
export function createAnchor(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\w\- ]/g, "")
    .replaceAll(" ", "-");
}
