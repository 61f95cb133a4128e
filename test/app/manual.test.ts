import { describe, expect, test } from "vitest";
import { createAnchor, getManualHref, parseManualHash, resolveManualLink } from "../../src/app/manual/links.ts";
import { MANUAL_PAGES } from "../../src/app/manual/manualPages.ts";
import { getDefinition } from "../../src/core/definitions.ts";
import { PARAMETER_NAMES } from "../../src/core/parameters.ts";
import { MEASUREMENT_INFO } from "../../src/core/quantities.ts";

function hasTarget(href: string): boolean {
  const { pageName, anchor } = parseManualHash(href);
  const page = MANUAL_PAGES.find(({ name }) => name === pageName);
  const anchors = page?.markdown.match(/(?<=^#+ ).+/gm)!.map(createAnchor);
  return !!anchors && (!anchor || anchors.includes(anchor));
}

describe("getDefinition", () => {
  test("defines every estimate and measurement, and links it to a section that exists", () => {
    const invalidNames = [...PARAMETER_NAMES, ...Object.keys(MEASUREMENT_INFO)].filter((name) => {
      const definition = getDefinition(name);
      return !definition || !hasTarget(getManualHref(definition.manualSection));
    });
    expect(invalidNames).toEqual([]);
  });
});

describe("resolveManualLink", () => {
  test.each([
    ["codes.md#files", "#/manual/codes/files"],
    ["pam.md", "#/manual/pam"],
    ["#storage", "#/manual/app/storage"],
    ["../models/eye/README.md", "#/models"],
    ["../CHANGELOG.md", undefined],
    ["https://example.com/page.md", undefined],
  ])("converts %s to %s", (href, expected) => expect(resolveManualLink(href, "app")).toBe(expected));

  test("finds a page and a heading for every link within the manual", () => {
    const brokenLinks = MANUAL_PAGES.flatMap(({ name, markdown }) =>
      (markdown.match(/(?<=\]\()[^)]+/g) ?? [])
        .filter((link) => {
          const href = resolveManualLink(link, name);
          return href?.startsWith("#/manual") && !hasTarget(href);
        })
        .map((link) => `${name}.md: ${link}`),
    );
    expect(brokenLinks).toEqual([]);
  });
});
