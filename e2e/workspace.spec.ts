import { readFileSync } from "node:fs";
import { createCanvas, GlobalFonts, ImageData } from "@napi-rs/canvas";
import type { Locator, Page } from "@playwright/test";
import { TYPICAL_BENCH } from "../src/simulator/direct/bench.ts";
import { renderPanels } from "../src/simulator/screen/screen.ts";
import {
  addFiles,
  createFile,
  createScreenshot,
  expect,
  expectAccessible,
  getCaptureRows,
  getRegion,
  LINK,
  readCardValue,
  submitField,
  test,
  waitForAnalysis,
} from "./support.ts";

const { file: eye } = createScreenshot("eye.png", {}, { width: 640, height: 400 });
const getButton = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const getField = (page: Page, name: string) => page.getByRole("textbox", { name });

/** An NRZ and a PAM4 panel at 26 GBd, with the time per division and the rate in the status bar. */
function createFigure(name: string) {
  const links = (["NRZ", "PAM4"] as const).map((format) => ({ ...LINK, format, shapingRate: 1 }));
  const { width, height, rgba } = renderPanels(links, TYPICAL_BENCH, 2, {
    unitIntervals: 2.6,
    hasTimeBase: false,
  }).image;
  GlobalFonts.registerFromPath("node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2", "Inter");
  const canvas = createCanvas(width, height);
  const context = Object.assign(canvas.getContext("2d"), { font: "18px Inter", fillStyle: "white" });
  context.putImageData(new ImageData(rgba, width, height), 0, 0);
  context.fillText("10.0 ps/div", 200, height - 10);
  context.fillText("26.000 GBd", 600, height - 10);
  return createFile(name, canvas.toBuffer("image/png"));
}

async function exportJson(page: Page) {
  await getButton(page, "Export").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    getButton(page, "Export results as JSON").click(),
  ]);
  return JSON.parse(readFileSync(await download.path(), "utf8"));
}

async function getCenter(locator: Locator) {
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = (await locator.boundingBox())!;
  return { x: x + width / 2, y: y + height / 2 };
}

test.beforeEach(({ page }) => page.goto("./"));

test("typed values survive a change of selection and a reload, and the list acts on the selection", async ({
  page,
  context,
  baseURL,
}) => {
  const column = Array.from({ length: 256 }, (_, i) => i % 7).join("\n");
  await addFiles(
    page,
    eye,
    ...["run-1.csv", "run-2.csv", "run-3.csv", "spare.csv"].map((name) => createFile(name, column)),
  );
  const rows = getCaptureRows(page);
  await expect(rows.first()).toContainText("PAM4 · Needs input: symbol rate");
  await waitForAnalysis(page);
  await getField(page, "OSNR (dB)").fill("33");
  await rows.nth(1).click();
  await getField(page, "Sample rate").fill("8");
  await rows.nth(2).click();
  await getField(page, "OSNR (dB)").fill("high");
  await rows.nth(1).click();
  await expect(page.getByRole("alert")).toContainText("“high” was not applied");
  await getButton(page, "Dismiss").click();
  await waitForAnalysis(page);
  await expect(getField(page, "Sample rate")).toHaveValue("8");
  await submitField(page, "Sample rate", "80");
  await expect(getRegion(page, "Offer")).toContainText("80 GSa/s for run-2.csv, run-3.csv, spare.csv");

  await rows.first().click();
  await getField(page, "Roll-off").fill("0.5");
  await page.reload();
  await expect(getField(page, "Roll-off")).toHaveValue("0.5");
  await getField(page, "Symbol rate (GBd)").fill("26");
  await page.reload();
  await expect.poll(() => readCardValue(page, "Baud rate")).toBe(26);
  await getField(page, "Symbol rate (GBd)").fill("27");
  expect(await exportJson(page)).toMatchObject([{ estimates: { baudGBd: { value: 27 } }, labels: { osnrDb: 33 } }]);

  await page.getByRole("searchbox").fill("run-");
  await rows.nth(1).click();
  await page.keyboard.press("Delete");
  await expect(page.getByRole("article", { name: "run-3.csv" })).toBeVisible();
  await rows.first().click({ modifiers: ["Shift"] });
  await expect(page.getByRole("heading", { name: "2 captures selected" })).toBeVisible();
  await expectAccessible(page);
  await getButton(page, "More actions").click();
  await getButton(page, "Delete 2 matching captures").click();
  await page.getByRole("searchbox").fill("");
  await expect(rows).toHaveText([/eye.png/, /spare.csv/]);
  await getButton(page, "Erase permanently").click();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alertdialog")).toBeHidden();
  await getButton(page, "Erase permanently").click();
  await page
    .getByRole("alertdialog", { name: "Erase 3 deleted captures?" })
    .getByRole("button", { name: "Erase" })
    .click();
  await expect(getButton(page, "Undo")).toBeHidden();

  const session = await context.newCDPSession(page);
  await session.send("Storage.clearDataForOrigin", { origin: new URL(baseURL!).origin, storageTypes: "all" });
  await expect(page.getByRole("alert")).toContainText("site data was cleared, which erased 2 captures");
  await addFiles(page, createFile("after.csv", column));
  await expect(rows).toHaveText([/^after.csvNeeds input/]);
  await page.reload();
  await expect(rows).toHaveText([/^after.csvNeeds input/]);
});

test("each panel has its own outline, rate, true values and deletion", async ({ page }) => {
  await addFiles(page, createFigure("figure.png"));
  await page.getByRole("button", { name: "Panel 2" }).click();
  await submitField(page, "OSNR (dB)", "33");
  await getField(page, "Note").fill("After the splice");
  await expect(getRegion(page, "Time base")).toContainText("Read off the screen");
  await waitForAnalysis(page);

  await page.getByRole("slider", { name: "Right edge" }).press("Shift+ArrowLeft");
  await page.keyboard.press("Enter");
  await expect(getButton(page, "Detect the plot again")).toBeVisible();
  await waitForAnalysis(page);
  await expect(getRegion(page, "Time base")).toContainText("Read off the screen");
  expect(Math.abs((await readCardValue(page, "Baud rate")) - 26)).toBeLessThan(1);
  await submitField(page, "Symbol rate (GBd)", "53");
  await expect(getCaptureRows(page)).toHaveText([/figure.png2 panels/]);
  const [first, second] = await exportJson(page);
  expect(first.labels).toBeUndefined();
  expect(first.estimates.baudGBd.value).toBeCloseTo(26, 0);
  expect(second).toMatchObject({
    labels: { osnrDb: 33 },
    note: "After the splice",
    estimates: { baudGBd: { value: 53 } },
  });

  await getButton(page, "Delete this panel").click();
  await expect(getRegion(page, "Format")).toContainText(/^FormatNRZ/);
  await page.reload();
  await getButton(page, "Restore 1 deleted panel").click();
  await page.getByRole("button", { name: "Panel 2" }).click();
  await expect(getField(page, "OSNR (dB)")).toHaveValue("33");
  expect(await readCardValue(page, "Baud rate")).toBe(53);
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true });

  test("the corners move by keyboard, mouse and touch, on an image that zooms", async ({ page, context }) => {
    await addFiles(page, eye);
    await submitField(page, "Symbol rate (GBd)", "26");
    await expect(getRegion(page, "OSNR")).toContainText("90%");
    const corner = page.getByRole("slider", { name: "Top left corner" });
    const readCorner = async () => (await corner.getAttribute("aria-valuetext"))!.split(", ").map(Number);
    const getScale = async () => (await page.getByRole("img", { name: "eye.png" }).boundingBox())!.width / 640;
    const session = await context.newCDPSession(page);
    async function dragFingers(from: { x: number; y: number }[], to: typeof from) {
      for (const [type, points] of [
        ["touchStart", from],
        ["touchMove", to],
        ["touchEnd", []],
      ] as const) {
        await session.send("Input.dispatchTouchEvent", {
          type,
          touchPoints: points.map((point, id) => ({ ...point, id })),
        });
      }
    }
    const [x, y] = await readCorner();
    const fitScale = await getScale();

    await corner.press("ArrowDown");
    await corner.press("Enter");
    await expect(getButton(page, "Make it a rectangle")).toBeVisible();
    await waitForAnalysis(page);
    await corner.press("+");
    await corner.press("+");
    const scale = await getScale();
    expect(scale / fitScale).toBeCloseTo(4, 1);
    await expect(corner).toBeInViewport();

    let center = await getCenter(corner);
    await page.mouse.move(center.x, center.y);
    await page.mouse.down();
    await page.mouse.move(center.x + 5 * scale, center.y);
    await page.mouse.up();
    await waitForAnalysis(page);
    center = await getCenter(corner);
    await dragFingers([center], [{ x: center.x, y: center.y + 12 * scale }]);
    await expect.poll(readCorner).toEqual([x + 5, y + 13]);
    await waitForAnalysis(page);
    await expectAccessible(page);

    center = await getCenter(getRegion(page, "Zoomable image"));
    const placeFingers = (distance: number) => [center, { x: center.x + distance, y: center.y }];
    await dragFingers(placeFingers(120), placeFingers(60));
    await expect.poll(async () => (await getScale()) / fitScale).toBeCloseTo(2, 1);
    const [result] = await exportJson(page);
    expect(result.panel.corners.slice(0, 2)).toEqual([x + 5, y + 13]);
    expect(result.estimates.format.value).toBe("PAM4");
  });
});
