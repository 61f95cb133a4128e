import fc from "fast-check";
import { beforeEach, describe, expect, it } from "vitest";
import { loadPage, resetBrowser } from "./appHarness.ts";

const NAME = "figure.png";
/** The second panel is the largest. */
const FIGURE = {
  panels: [{ box: [0, 0, 100, 60], printedBaudHz: 25e9 }, { box: [110, 0, 120, 60] }, { box: [240, 0, 100, 60] }],
};

let page: Awaited<ReturnType<typeof loadPage>>;
beforeEach(async () => {
  resetBrowser();
  page = await loadPage();
  await page.dropFiles({ [NAME]: FIGURE });
});

const getCapture = () => page.findCapture(NAME);
const listPanels = () => page.listPanelResults(getCapture());
const editPanel = (index, changes) => page.updateSettings(page.getView(NAME, index).scope, changes);
const setOsnr = (index, text) => page.setLabel(getCapture(), "osnrDb", text, listPanels()[index].panelId);
const listOsnrLabels = () => listPanels().map(({ labels }) => labels.osnrDb);

describe("a capture with several panels", () => {
  it("analyzes only the edited panel, and keeps one capture with its note", async () => {
    await page.editCaptures([{ id: getCapture().id, note: "Splice" }]);
    page.worker.analyze.mockClear();
    await editPanel(2, { crop: [243, 0, 97, 60], baudHz: 53e9 });
    expect(page.worker.analyze).toHaveBeenCalledOnce();
    page = await loadPage();
    expect(page.listRates()).toEqual([[25, null, 53]]);
    expect(getCapture().note).toBe("Splice");
    const plots = (await page.loadResults(getCapture().id)).map((result) => result.plots.amplitudeUnit);
    expect(plots).toEqual(["plot at 0", "plot at 110", "plot at 243"]);
  });

  it("keeps the true values and settings of each panel through a deletion, an analysis and a restoration", async () => {
    ["30", "31", "32"].forEach((text, index) => setOsnr(index, text));
    await editPanel(1, { baudHz: 26e9 });
    const { id } = getCapture();
    const { panelId } = listPanels()[1];
    await page.setPanelsDeleted(id, [panelId], true);
    await page.reanalyzeCaptures([getCapture()]);
    expect(listOsnrLabels()).toEqual([30, 32]);
    await page.setPanelsDeleted(id, [panelId], false);
    expect(listOsnrLabels()).toEqual([30, 31, 32]);
    expect(page.listRates()).toEqual([[25, 26, null]]);
  });

  it("keeps the panels through a failed analysis", async () => {
    setOsnr(2, "32");
    await editPanel(2, { baudHz: 53e9 });
    const error = { files: [NAME], status: "failed", estimates: {}, measurements: {}, notes: [] };
    await page.worker.analyze.withImplementation(
      async () => [error],
      () => page.reanalyzeCaptures([getCapture()]),
    );
    expect(page.hasFailed(getCapture())).toBe(true);
    await page.retryFailedCaptures();
    expect(page.listRates()).toEqual([[25, null, 53]]);
    expect(listOsnrLabels()).toEqual([undefined, undefined, 32]);
  });

  it("offers a typed rate only to the panels that lack one", async () => {
    await editPanel(1, { baudHz: 26e9 });
    const offer = page.findBatchOffer(page.getView(NAME, 1));
    expect(offer.targets.map(({ name }) => name)).toEqual(["panel 3"]);
    await page.acceptBatchOffer(offer);
    expect(page.listRates()).toEqual([[25, 26, 26]]);
  });

  it("shares the settings of a panel without its outline, and clears a shared setting for one panel", async () => {
    await editPanel(2, { timeSpanS: 1e-10 });
    await editPanel(1, { baudHz: 26e9, crop: [112, 0, 118, 60] });
    await page.sharePanelSettings(getCapture().id, listPanels()[1].panelId);
    await editPanel(0, { baudHz: undefined });
    expect(listPanels().map(({ settings }) => settings)).toEqual([
      {},
      { baudHz: 26e9, crop: [112, 0, 118, 60] },
      { baudHz: 26e9 },
    ]);
    expect(page.listRates()).toEqual([[25, 26, 26]]);
  });

  it("keeps an added panel that is not detected", async () => {
    page.addPanel(getCapture().id, [0, 100, 100, 60]);
    await page.reanalyzeCaptures([getCapture()]);
    expect(getCapture().results.map(({ panel }) => panel.box.slice(0, 2))).toEqual([
      [0, 0],
      [110, 0],
      [240, 0],
      [0, 100],
    ]);
  });

  it("ends with the last edit of each panel, whichever analyses overlap", async () => {
    const edit = fc.record({
      index: fc.nat(2),
      baudGBd: fc.integer({ min: 10, max: 99 }),
      isAwaited: fc.boolean(),
      isComplete: fc.boolean(),
    });
    const expectedRates = [25, null, null];
    const property = fc.asyncProperty(fc.array(edit, { maxLength: 6 }), async (edits) => {
      for (const { index, baudGBd, isAwaited, isComplete } of edits) {
        if (isComplete) void page.reanalyzeCaptures([getCapture()]);
        const analysis = editPanel(index, { baudHz: baudGBd * 1e9 });
        expectedRates[index] = baudGBd;
        if (isAwaited) await analysis;
      }
      await page.waitForCaptures([getCapture()]);
      expect(page.listRates()).toEqual([expectedRates]);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });
});
