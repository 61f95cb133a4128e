import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { writeNpy } from "../src/importers/numpy/npyWriter.ts";
import { simulateTypicalCoherent } from "../src/simulator/coherent/link.ts";
import { TRANSCEIVER_BENCH } from "../src/simulator/direct/bench.ts";
import { renderScreen } from "../src/simulator/screen/screen.ts";
import {
  addFiles,
  createPngFile,
  LINK,
  getRegion,
  createCoherentFile,
  expect,
  fillField,
  downloadFile,
  expectAccessible,
  createFile,
  chooseFiles,
  getCaptureRows,
} from "./support.ts";
import { createScreenshot, waitForAnalysis, test, submitField, readCardValue } from "./support.ts";

test.beforeEach(({ page }) => page.goto("./"));

test("a dropped screenshot is analyzed, prompts for its time span, and accepts an edited box", async ({ page }) => {
  await expect(page.getByRole("heading", { name: /Drop an eye/ })).toBeVisible();
  await expectAccessible(page);
  const { file, box, timeSpanS, unitIntervalPx } = createScreenshot("eye.png");
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(bytes), (character) => character.charCodeAt(0))], "eye.png"));
    return transfer;
  }, file.buffer.toString("base64"));
  await page.getByRole("banner").dispatchEvent("drop", { dataTransfer });

  await expect(getRegion(page, "Format")).toContainText(/^FormatPAM4/);
  await expect(getRegion(page, "OSNR")).toContainText("Needs the rate");
  await submitField(page, "Time span (ps)", "soon");
  await expect(page.getByRole("alert")).toHaveText("Type a number in ps.");
  await submitField(page, "Time span (ps)", String(timeSpanS * 1e12).replace(".", ","));
  await expect.poll(() => readCardValue(page, "Baud rate")).toBeCloseTo(26, 0);
  await expectAccessible(page);

  const unitIntervalSlider = page.getByRole("slider", { name: "Unit interval" });
  const detectedPx = Number(await unitIntervalSlider.getAttribute("aria-valuenow"));
  expect(detectedPx / unitIntervalPx).toBeCloseTo(1, 1);
  const baudGBd = await readCardValue(page, "Baud rate");
  await unitIntervalSlider.press("Shift+ArrowRight");
  await expect.poll(() => readCardValue(page, "Baud rate")).toBeLessThan(baudGBd);

  const edge = page.getByRole("slider", { name: "Right edge" });
  const { x, y } = (await edge.boundingBox())!;
  await edge.hover();
  await page.mouse.down();
  await page.mouse.move(x - 100, y + 50);
  await page.mouse.up();
  await waitForAnalysis(page);
  expect(Number(await edge.getAttribute("aria-valuenow"))).toBeLessThan(box[0] + box[2] - 100);
  await page.getByRole("button", { name: "Detect the plot again" }).click();
  await expect.poll(() => readCardValue(page, "Baud rate")).toBe(baudGBd);

  for (const [format, signature] of [
    ["PNG", "\x89PNG"],
    ["SVG", "<svg"],
  ]) {
    const content = await downloadFile(page.getByRole("button", { name: `Save Folded eye as ${format}` }));
    expect(content.toString("latin1", 0, 4)).toBe(signature);
  }
});

test("consecutive images of equal size are decoded independently", async ({ page }) => {
  const readLevels = async (format: "NRZ" | "PAM4", name: string) => {
    await addFiles(page, createScreenshot(name, { format, shapingRate: 1 }).file);
    await expect(page.getByRole("article", { name })).toHaveAttribute("aria-busy", "false");
    await expect(getRegion(page, "Format")).toContainText(new RegExp(`^Format${format}`));
    return page.getByRole("row", { name: /^Levels/ }).innerText();
  };
  const firstLevels = await readLevels("PAM4", "a.png");
  await readLevels("NRZ", "b.png");
  expect(await readLevels("PAM4", "c.png")).toBe(firstLevels);
});

test("a batch prompts once for its sample rate, and an invalid file affects only its own capture", async ({ page }) => {
  const dump = createCoherentFile("a.npy");
  await addFiles(
    page,
    dump,
    { ...dump, name: "b.npy" },
    createFile("c.npy", dump.buffer.subarray(0, 999)),
    createFile("d.png", ""),
  );
  await expect(getCaptureRows(page)).toHaveText([
    /Needs input/,
    /Needs input/,
    /Refused.*truncated/i,
    /Refused.*empty/,
  ]);
  await submitField(page, "Sample rate (GSa/s)", "80");
  await page.getByRole("button", { name: "Apply to all" }).click();
  await expect(getCaptureRows(page).filter({ hasText: "DP-16QAM" })).toHaveCount(2);
  expect(await readCardValue(page, "OSNR")).toBeCloseTo(24, 0);
  for (const name of ["Spectrum", "OSNR along the capture", "Constellation X"]) {
    await expect(page.getByRole("figure", { name }).locator("svg").first()).toBeVisible();
  }
  await expectAccessible(page);

  await page.getByRole("listbox").press("End");
  await expect(page.getByRole("region", { name: "Refused" })).toContainText("empty");
});

test("raw samples are previewed, and an array can be selected", async ({ page }) => {
  const { codes, channels } = simulateTypicalCoherent(32_768);
  await addFiles(page, createFile("dump.dat", new Uint8Array(codes.buffer)));
  await submitField(page, "Channels", "3");
  await expect(page.getByText("do not divide into 3 channels")).toBeVisible();
  await submitField(page, "Channels", "4");
  await page.getByRole("combobox", { name: "Arrangement" }).selectOption("planar");
  await expect(page.getByRole("figure", { name: "First samples" })).toContainText("Channel 4");
  await submitField(page, "Sample rate (GSa/s)", "80");
  await page.getByRole("button", { name: "Read the samples" }).click();
  await expect.poll(() => readCardValue(page, "OSNR")).toBeCloseTo(24, 0);

  await addFiles(
    page,
    createFile("two.npz", zipSync({ "monday.npy": writeNpy(channels), "tuesday.npy": writeNpy(channels) })),
  );
  await page.getByRole("button", { name: "tuesday" }).click();
  await expect(page.getByRole("region", { name: "Question" })).toContainText("sample rate");
});

test("a directory's channel files become one capture, which can be reordered and split", async ({ page }, info) => {
  const directory = info.outputPath("run");
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, ".DS_Store"), "x");
  simulateTypicalCoherent(32_768).channels.forEach((samples, i) =>
    writeFileSync(join(directory, `rx_ch${i + 1}.npy`), writeNpy([samples])),
  );
  await chooseFiles(page, page.getByRole("button", { name: "Add a directory" }), directory);
  await submitField(page, "Sample rate (GSa/s)", "80");
  await expect(getCaptureRows(page)).toHaveText([/rx_ch1.npy and 3 more.*DP-16QAM/]);
  await submitField(page, "Channel order", "1, 5");
  await expect(page.getByRole("region", { name: "Refused" })).toContainText("5");
  await page.getByRole("button", { name: "Split files" }).click();
  await expect(getCaptureRows(page)).toHaveText([/^rx_ch1.npy(?! and)/, /ch2/, /ch3/, /ch4/]);
});

test("each screenshot of a batch gets its rate from OCR", async ({ page }) => {
  const baudRatesGBd = [25, 27];
  // Each screenshot spans 100 ps.
  const files = baudRatesGBd.map(
    (baudGBd) =>
      createScreenshot(`eye-${baudGBd}.png`, { baudGBd }, { hasTimeBase: true, unitIntervals: baudGBd / 10 }).file,
  );
  await addFiles(page, ...files);
  await expect(getCaptureRows(page)).toHaveText([/PAM4.*GBd/, /PAM4.*GBd/]);
  await waitForAnalysis(page);
  await page.reload();
  for (const [index, baudGBd] of baudRatesGBd.entries()) {
    await getCaptureRows(page).nth(index).click();
    await expect(page.getByRole("article", { name: files[index].name })).toContainText("Read off the screen");
    expect(await readCardValue(page, "Baud rate")).toBeCloseTo(baudGBd, 0);
  }
});

test("a profile with an out-of-range timeSpanS opens, and its captures are refused until it is corrected", async ({
  page,
}) => {
  const profile = { format: "lightbench-profile", version: 1, name: "Wrong unit", settings: { timeSpanS: 80 } };
  await addFiles(page, createFile("bench.profile.json", JSON.stringify(profile)));
  await page.getByRole("combobox", { name: "Profile for new captures" }).selectOption(profile.name);
  const { file, timeSpanS } = createScreenshot("eye.png");
  await addFiles(page, file);
  await expect(getRegion(page, "Refused")).toContainText(/timeSpanS = 80: expected .* such as 80e-12/);
  await submitField(page, "Time span (ps)", String(timeSpanS * 1e12));
  await expect.poll(() => readCardValue(page, "Baud rate")).toBeCloseTo(26, 0);
});

test("the OSNR card takes the extinction ratio, and the simulated eye is shown", async ({ page }) => {
  const link = { ...LINK, shapingRate: 1, osnrDb: 30, cdPsNm: 60 };
  const { image } = renderScreen(link, TRANSCEIVER_BENCH, 1, { hasTimeBase: false });
  await addFiles(page, createPngFile("transceiver.png", image));
  await submitField(page, "Symbol rate (GBd)", "26");
  const card = getRegion(page, "OSNR");
  await card.getByText("Narrow the interval").click();
  await expect(page.getByRole("figure", { name: "Simulated eye" })).toBeVisible();
  await expectAccessible(page);
  await submitField(card, "Extinction ratio (dB)", "7");
  await expect(card.getByRole("textbox", { name: "Extinction ratio" })).toBeHidden();
  await expect(getRegion(page, "Settings").getByRole("textbox", { name: "Extinction ratio" })).toHaveValue("7");
  expect(Math.abs((await readCardValue(page, "OSNR")) - 30)).toBeLessThan(1.5);
});

test("the samples show each kind of result", async ({ page }) => {
  await page.getByRole("button", { name: "PAM4 screenshot" }).click();
  await expect(page.getByRole("region", { name: "Time base" })).toContainText("Read off the screen");
  expect(await readCardValue(page, "Baud rate")).toBeCloseTo(26, 0);
  await expect(getRegion(page, "OSNR")).toContainText("90%");
  for (const [sample, name, text] of [
    ["Electrical NRZ screenshot", "OSNR", "No ASE detected"],
    ["PAM4 waveform", "Measurements", "TDECQ"],
    ["DP-16QAM dump", "Measurements", "EVM"],
  ]) {
    await page.getByRole("button", { name: "Samples" }).click();
    await page.getByRole("button", { name: sample }).click();
    await expect(getRegion(page, name)).toContainText(text);
  }
});

test("markup in a pasted file's name and in its note is rendered as text", async ({ page }) => {
  const markup = '<img src=x onerror="document.title=1">&amp;';
  await expect(page.getByRole("button", { name: "Add files" })).toBeVisible();
  await page.evaluate((name) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([], name));
    // Firefox's `ClipboardEvent` constructor ignores `clipboardData`.
    document.body.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));
  }, markup);
  await fillField(page.getByRole("textbox", { name: "Note" }), markup);
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(markup);
  await expect(getCaptureRows(page)).toContainText(markup);
  await expect(page.locator('img[src="x"]')).toHaveCount(0);
  await expect(page.locator('meta[http-equiv="Content-Security-Policy"]')).toHaveAttribute(
    "content",
    /default-src 'self'/,
  );
});
