import type { Page } from "@playwright/test";
import { TYPICAL_BENCH } from "../src/simulator/direct/bench.ts";
import { renderScreen } from "../src/simulator/screen/screen.ts";
import { createPngFile, expect, getCaptureRows, getRegion, LINK, submitField, test } from "./support.ts";
import { clickButton, getBoard, getVerdict, openWatchPage } from "./watchSupport.ts";

/** Two acquisitions of one link, as PNG data in base64. */
function renderAcquisitions(osnrDb: number) {
  const screens = [1, 2].map((seed) => renderScreen({ ...LINK, osnrDb }, TYPICAL_BENCH, seed, { hasTimeBase: false }));
  return { ...screens[0], images: screens.map(({ image }) => createPngFile("", image).buffer.toString("base64")) };
}

/** The shared window cycles through `images`, at `offsetPx` from its top left corner. */
function showImages(page: Page, images: string[], offsetPx = 0) {
  return page.evaluate(
    async ([images, offsetPx]) => {
      const toBlob = (base64: string) =>
        new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
      globalThis.scene = {
        offsetPx,
        bitmaps: await Promise.all(images.map((image) => createImageBitmap(toBlob(image)))),
      };
    },
    [images, offsetPx] as const,
  );
}

test("a shared window goes from pass to fail to stale @video", async ({ page }) => {
  // Headless Chromium cannot share a window with known content, so a stub returns the stream of a canvas.
  await page.addInitScript(() => {
    navigator.mediaDevices.getDisplayMedia = async () => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 1100, height: 720 });
      const context = canvas.getContext("2d");
      setInterval(() => {
        const { bitmaps, offsetPx } = globalThis.scene;
        context.fillStyle = "gray";
        context.fillRect(0, 0, canvas.width, canvas.height);
        context.drawImage(bitmaps[Math.floor(Math.random() * bitmaps.length)], offsetPx, offsetPx);
        // A clock continues to run on a frozen instrument.
        context.strokeText(String(Date.now()), 10, 710);
      }, 100);
      return (globalThis.stream = canvas.captureStream());
    };
  });
  const [passing, failing] = [35, 24].map(renderAcquisitions);
  const [board, verdict] = [getBoard(page), getVerdict(page)];
  const readOutlineLeft = async () => parseFloat((await board.locator("polygon").getAttribute("points"))!);
  const readFrameCount = async () => Number(/(\d+) analyzed/.exec(await board.innerText())![1]);
  await openWatchPage(page, passing.timeSpanS);
  await submitField(page, "OSNR at least", "29");
  await submitField(page, "Stale after", "600");
  await page.getByRole("checkbox", { name: "Sound" }).check();

  await showImages(page, passing.images);
  await clickButton(page, "Window or screen");
  await expect(verdict).toHaveText("PASS");
  await clickButton(page, "Mark as baseline");
  await expect.poll(readFrameCount).toBeGreaterThan(4);

  await showImages(page, failing.images, 60);
  await expect(verdict).toHaveText("FAIL");
  await expect(board).toContainText(/OSNR down \d+\.\d dB.* since \d\d:\d\d/);
  expect(Math.abs((await readOutlineLeft()) - passing.box[0] - 60)).toBeLessThan(4);

  await showImages(page, failing.images.slice(1), 60);
  await submitField(page, "Stale after", "1");
  await expect(verdict).toHaveText("STALE");
  await expect(board).toContainText("The plot has not changed for more than 1 s.");

  await submitField(page, "Stale after", "600");
  await showImages(page, passing.images, 60);
  await expect(verdict).toHaveText("PASS");
  await page.evaluate(() => globalThis.stream.getTracks()[0].stop());
  await expect(verdict).toHaveText("STALE");
  await expect(board).toContainText("Sharing has ended");

  // The trend has every frame, but only the changes of the verdict are stored as captures.
  const frameCount = await readFrameCount();
  await page.reload();
  await expect(board).toContainText(`${frameCount} analyzed`);
  await getRegion(page, "Events").getByRole("row", { name: "FAIL" }).last().getByRole("button").click();
  await expect(getRegion(page, "OSNR")).toContainText(/2[2-6]\.\d/);
  expect(await getCaptureRows(page).count()).toBeLessThanOrEqual(4);
});
