import { getRegion, expect, expectAccessible, test, readCardValue } from "./support.ts";

test("the demo's estimates follow its sliders @demo", async ({ page }) => {
  await page.goto("./#/demo");
  await expect(getRegion(page, "Format")).toContainText("True: PAM4");
  const initialOsnrDb = await readCardValue(page, "OSNR");
  await page.getByRole("slider", { name: "OSNR" }).fill("26");
  await expect(getRegion(page, "OSNR")).toContainText("True: 26 dB");
  expect(await readCardValue(page, "OSNR")).toBeLessThan(initialOsnrDb - 2);
  await page.getByRole("slider", { name: "Format" }).press("Home");
  await expect(getRegion(page, "Format").getByRole("paragraph").first()).toHaveText("NRZ");
  await expect(getRegion(page, "Roll-off")).toContainText("Not Nyquist-shaped");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Nyquist pulses" }).click();
  await expect(getRegion(page, "Roll-off")).toContainText(/90%.*True: 0.5/);
  await page.getByRole("button", { name: "Coherent" }).click();
  await expect(getRegion(page, "Format").getByRole("paragraph").first()).toHaveText("DP-16QAM");
  expect(await readCardValue(page, "OSNR")).toBeCloseTo(24, 0);
  await expect(page.getByRole("figure", { name: "Spectrum" })).toBeVisible();
});
