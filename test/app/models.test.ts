import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { describe, expect, test } from "vitest";
import { ExtraInformation } from "../../src/app/models/MethodNotes.tsx";
import { createPublishedGroup, MethodTable } from "../../src/app/models/MethodTable.tsx";
import { findBestBaseline, OSNR_TASK } from "../../src/app/models/tasks.ts";

const rows = [
  { id: "a", name: "A", origin: "paper", maeDb: 0.1, published: 0.3, isUnconverged: true },
  { id: "b", name: "B", origin: "paper", maeDb: 0.2, published: 0.4, publishedQualifier: "lower-bound" },
  { id: "c", name: "C", origin: "formula", maeDb: 0.5, published: null, extraInformation: "The format." },
];

describe("the Models page", () => {
  test("marks a published bound, and ranks no method that did not converge", () => {
    const column = { heading: "MAE", getValue: ({ maeDb }) => maeDb, format: String, selectBest: Math.min };
    const groups = [{ heading: "", columns: [column] }, createPublishedGroup(String)];
    const html = renderToStaticMarkup(createElement(MethodTable, { label: "", rows, groups }));
    expect(html.match(/<strong>.*?</g)).toEqual(["<strong>0.2<"]);
    expect(html).toMatch(/A <span[^>]*>not converged.*>0\.3<.*>&gt; 0\.4</);
    expect(findBestBaseline(OSNR_TASK, rows).id).toBe("b");
  });

  test("lists the extra information of every method", () => {
    expect(renderToStaticMarkup(createElement(ExtraInformation, { rows }))).toMatch(/A; B.*Nothing\..*C.*The format\./);
  });
});
