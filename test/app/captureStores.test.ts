import { deleteDB } from "idb";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { writeProject } from "../../src/storage/project.ts";
import { createImage, loadPage, resetBrowser } from "./appHarness.ts";

let page: Awaited<ReturnType<typeof loadPage>>;
beforeEach(async () => {
  resetBrowser();
  page = await loadPage();
});

async function reloadPage() {
  page.unload();
  page = await loadPage();
}

const waitUntil = (assertion: () => unknown) => vi.waitFor(assertion, { interval: 2, timeout: 30_000 });
const listNames = (captures) => captures.map(({ files }) => files[0]);

describe("a reload", () => {
  it("resumes the analysis of a changed setting", async () => {
    await page.dropFiles({ "a.npy": {} });
    page.blockStage("analysis");
    void page.updateSettings(page.getView("a.npy").scope, { sampleRateHz: 80e9 });
    await reloadPage();
    expect(page.listRates()).toEqual([[40]]);
    expect(page.findCapture("a.npy").pending).toBeUndefined();
  });

  it("replays the edits whose transaction did not commit, unless the capture was edited later", async () => {
    await page.dropFiles({ "a.npy": {}, "b.npy": {}, "c.npy": {} });
    const [a, b, c] = page.useCaptures.getState().captures;
    await page.deleteCaptures([c.id]);
    const stored = await page.readAllCaptures();
    const edits = [page.editCaptures([a, b].map(({ id }) => ({ id, note: "typed" }))), page.undoDelete()];
    page.unload();
    await Promise.all(edits);
    await page.writeCaptures(stored);
    await page.patchCaptures([{ id: b.id, note: "other tab", editedAt: Date.now() + 1000 }]);
    page = await loadPage();
    expect(page.useCaptures.getState().captures.map(({ note }) => note)).toEqual(["typed", "other tab", ""]);
  });

  it("resumes the OCR of a batch, and keeps the labels of its sheet", async () => {
    page.blockStage("ocr");
    void page.dropFiles({
      "a.png": createImage(25e9),
      "b.png": createImage(27e9),
      "labels.csv": "file,osnr\na.png,31\nb.png,32",
    });
    await waitUntil(async () => {
      const stored = await page.readAllCaptures();
      expect(stored.map(({ results, labels }) => [results.length, labels.osnrDb])).toEqual([
        [1, 31],
        [1, 32],
      ]);
      expect(await page.readFiles(stored[1].id)).toHaveLength(1);
    });
    await reloadPage();
    expect(page.listRates()).toEqual([[25], [27]]);
    expect(page.findCapture("b.png").labels).toEqual({ osnrDb: 32 });
  });

  it("does not resume a canceled OCR, which can be run on request", async () => {
    page.blockStage("ocr");
    void page.dropFiles({ "a.png": createImage(25e9), "b.png": createImage(27e9) });
    await waitUntil(() => expect(page.listRates()).toEqual([[null], [null]]));
    await page.cancelJobs();
    await reloadPage();
    expect(page.listRates()).toEqual([[null], [null]]);
    await page.analyzePendingCaptures(page.isUnfinished);
    expect(page.listRates()).toEqual([[25], [27]]);
  });
});

describe("waitForCaptures", () => {
  it("resolves to the results of the latest settings", async () => {
    await page.dropFiles({ "a.npy": {} });
    const { capture, scope } = page.getView("a.npy");
    void page.updateSettings(scope, { sampleRateHz: 8e9 });
    const settled = page.waitForCaptures([capture]);
    void page.updateSettings(scope, { sampleRateHz: 80e9 });
    expect((await settled)[0].results[0].estimates.baudGBd.value).toBe(40);
  });
});

describe("the batch offer", () => {
  const setRate = (name, sampleRateHz) => page.updateSettings(page.getView(name).scope, { sampleRateHz });

  it("applies the corrected value to the captures that it names, and can be undone", async () => {
    await page.dropFiles({ "other-batch.npy": {} });
    await waitUntil(() => expect(Date.now()).toBeGreaterThan(page.findCapture("other-batch.npy").addedAt));
    await page.dropFiles({ "a.npy": {}, "b.npy": {}, "c.npy": {}, "d.npy": {} });
    await setRate("d.npy", 20e9);
    await setRate("a.npy", 8e9);
    await setRate("a.npy", 80e9);
    await page.acceptBatchOffer(page.findBatchOffer(page.getView("a.npy")));
    expect(page.listRates()).toEqual([[40], [40], [40], [10], [null]]);
    expect(page.getLastNotice().text).toBe("Applied the sample rate 80 GSa/s to b.npy, c.npy.");
    expect(page.findBatchOffer(page.getView("a.npy"))).toBeUndefined();

    await setRate("c.npy", 60e9);
    await page.getLastNotice().action.run();
    expect(page.listRates()).toEqual([[40], [null], [30], [10], [null]]);
  });

  it("offers a later correction to the captures that got the wrong value", async () => {
    await page.dropFiles({ "a.npy": {}, "b.npy": {} });
    await setRate("a.npy", 8e9);
    await page.acceptBatchOffer(page.findBatchOffer(page.getView("a.npy")));
    await setRate("a.npy", 80e9);
    await page.acceptBatchOffer(page.findBatchOffer(page.getView("a.npy")));
    expect(page.listRates()).toEqual([[40], [40]]);
  });

  it.each([
    ["keeps the rates that OCR then reads", false, [[26], [25], [26]]],
    ["applies nothing if it is undone during OCR", true, [[26], [25], [null]]],
  ])("%s", async (_title, isUndone, expectedRates) => {
    const unblockOcr = page.blockStage("ocr");
    const batch = page.dropFiles({ "a.png": createImage(), "legible.png": createImage(25e9), "z.png": createImage() });
    await waitUntil(() => expect(page.listRates()).toEqual([[null], [null], [null]]));
    await page.updateSettings(page.getView("a.png").scope, { baudHz: 26e9 });
    const acceptance = page.acceptBatchOffer(page.findBatchOffer(page.getView("a.png")));
    if (isUndone) await page.getLastNotice().action.run();
    unblockOcr();
    await Promise.all([batch, acceptance]);
    expect(page.listRates()).toEqual(expectedRates);
  });
});

describe("the capture list", () => {
  beforeEach(() => page.dropFiles(Object.fromEntries(["a1", "b1", "c2", "d1", "e2", "f1"].map((name) => [name, {}]))));
  const select = (name, mode?) => page.selectCapture(page.findCapture(name).id, mode);
  const deleteSelected = () => page.deleteAndSelectNeighbor(page.getSelection().selected);
  const listRemaining = () => listNames(page.useCaptures.getState().captures);

  it("selects the next listed capture after a deletion, then the previous one, and never a hidden one", async () => {
    page.setQuery("1");
    select("d1");
    for (const expected of ["f1", "b1", "a1", undefined]) {
      await deleteSelected();
      expect(page.getSelection().current?.files[0]).toBe(expected);
    }
    await deleteSelected();
    expect(listRemaining()).toEqual(["c2", "e2"]);
  });

  it("deletes a range and a toggled capture in one step that can be undone", async () => {
    page.setQuery("1");
    select("a1");
    select("f1", "extend");
    select("b1", "toggle");
    await deleteSelected();
    expect(listRemaining()).toEqual(["b1", "c2", "e2"]);
    await page.undoDelete();
    expect(listRemaining()).toHaveLength(6);
  });

  it("excludes the captures that the filter hides from the selection", () => {
    page.selectAllListed();
    page.setQuery("2");
    expect(page.getSelection().selected).toEqual([]);
    page.selectAllListed();
    expect(listNames(page.getSelection().selected)).toEqual(["c2", "e2"]);
  });

  it("names the input that a capture needs, also if it has a result", async () => {
    await page.dropFiles({ "no-rate.png": createImage(), "rate.png": createImage(25e9) });
    expect(["a1", "no-rate.png", "rate.png"].map((name) => page.summarizeCapture(page.findCapture(name)))).toEqual([
      { state: "needs-input", text: "Needs input: sample rate" },
      { state: "needs-input", text: "Needs input: symbol rate" },
      { state: "screenshot", text: "25.00 GBd" },
    ]);
  });
});

describe("openProject", () => {
  it.each([
    ["keeps the newer note of a deleted capture", -1, "local"],
    ["offers to replace a deleted capture by a copy that was edited later", 1, "project"],
  ])("%s", async (_title, offsetMs, expectedNote) => {
    await page.dropFiles({ "a.npy": {} });
    const { id } = page.findCapture("a.npy");
    await page.editCaptures([{ id, note: "local" }]);
    const { capture, ...rest } = await page.loadCompleteCapture(id);
    const copy = { ...rest, capture: { ...capture, note: "project", editedAt: capture.editedAt + offsetMs } };
    const project = await writeProject([copy], { profiles: [], limits: {} });
    await page.openProject(project);
    expect(page.findCapture("a.npy").note).toBe("local");
    await page.deleteCaptures([id]);
    await page.openProject(project);
    expect(page.findCapture("a.npy").note).toBe("local");
    await page.getLastNotice().action?.run();
    await reloadPage();
    expect(page.findCapture("a.npy").note).toBe(expectedNote);
  });
});

describe("a deleted database", () => {
  it("is reopened, and its records can be restored and get their files from a project", async () => {
    await page.dropFiles({ "a.png": createImage(25e9) });
    const { id } = page.findCapture("a.png");
    const project = await writeProject([await page.loadCompleteCapture(id)], { profiles: [], limits: {} });
    await page.editCaptures([{ id, note: "newer" }]);
    await deleteDB("lightbench");
    await waitUntil(() => expect(page.getLastNotice().text).toMatch(/site data was cleared, which erased 1 capture\./));
    expect(page.listRates()).toEqual([]);
    const { action } = page.getLastNotice();
    await page.dropFiles({ "b.png": createImage(27e9) });
    await action.run();
    await reloadPage();
    expect(page.listRates().flat().sort()).toEqual([25, 27]);

    await page.updateSettings({ id }, { baudHz: 26e9 });
    expect(page.getLastNotice().text).toMatch(/file is not stored/);
    expect(page.findCapture("a.png").results[0].status).toBe("ok");
    await page.openProject(project);
    await page.updateSettings({ id }, { baudHz: 26e9 });
    expect(page.findCapture("a.png")).toMatchObject({ note: "newer", settings: { baudHz: 26e9 } });
  });
});
