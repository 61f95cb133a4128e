import {
  addFiles,
  createScreenshot,
  expect,
  expectAccessible,
  getRegion,
  readCardValue,
  submitField,
  test,
  waitForAnalysis,
} from "./support.ts";

test.use({ viewport: { width: 1280, height: 641 } });

test("cards fit on one row, offer their remedy, and link their definitions to the manual", async ({ page }) => {
  await page.goto("./");
  const { file, timeSpanS } = createScreenshot("eye.png");
  await addFiles(page, file);
  const osnrCard = getRegion(page, "OSNR");
  await expect(osnrCard).toHaveText(/^OSNRNeeds the rateEnter the rate$/);
  await waitForAnalysis(page);
  await osnrCard.getByRole("button", { name: "Enter the rate" }).click();
  await submitField(osnrCard, "Time span", String(timeSpanS * 1e12));
  await expect.poll(() => readCardValue(page, "Baud rate")).toBeCloseTo(26, 0);

  const cardTops = await page
    .locator(".card")
    .evaluateAll((cards) => cards.map((card) => card.getBoundingClientRect().top));
  expect(cardTops).toEqual(Array(6).fill(cardTops[0]));
  await expect(page.getByText("Bars: the probability")).toBeVisible();
  await expect(osnrCard).toContainText("Estimated by the eye model");
  await osnrCard.getByRole("button", { name: "OSNR" }).click();
  await expect(osnrCard).toContainText(/in 12\.5 GHz.*Estimated by eye-[\da-f]{8}/);

  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Level mismatch (RLM)" }).click();
  await expect(page.getByText("1 for equally spaced levels")).toBeInViewport({ ratio: 1 });
  await page.getByRole("link", { name: "More in the manual" }).click();
  const manual = page.getByRole("article");
  await expect(manual.getByRole("heading", { name: "Measurements" })).toBeInViewport();
  await expectAccessible(page);
  await manual.getByRole("link", { name: "Unavailable", exact: true }).click();
  await expect(manual.getByRole("heading", { name: "Unavailable measurements" })).toBeInViewport();
});
