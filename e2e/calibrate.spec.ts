import { getButton, openPage, readDownload, readExport } from "./pageActions.ts";
import {
  addFiles,
  chooseFiles,
  createFile,
  createScreenshot,
  expect,
  fillField,
  expectAccessible,
  getRegion,
  readCardValue,
  submitField,
  test,
  waitForAnalysis,
} from "./support.ts";

test("a simulated set is scored, and its fit is kept through navigation, editing, export and refitting @evaluate @calibrate", async ({
  page,
}) => {
  test.slow();
  await page.goto("./#/evaluate");
  await getButton(page, "Make a simulated set").click();
  await expect(getRegion(page, "Joint accuracy")).toContainText("of 30 captures", { timeout: 170_000 });
  await expect(getRegion(page, "Joint accuracy")).toContainText("Simulated");
  const osnr = page.getByRole("table", { name: "Scores" }).getByRole("row", { name: /^OSNR/ });
  expect(parseFloat(await osnr.getByRole("cell").nth(3).innerText())).toBeLessThan(3);
  expect(await readDownload(getButton(page, "Save Estimated against true OSNR as SVG"))).toContain("True OSNR (dB)");

  await openPage(page, "Calibrate");
  await expect(page.getByRole("textbox", { name: "Time span" })).toHaveValue("100");
  const fitButton = getButton(page, "Fit to 30 labeled captures");
  const errors = page.getByRole("table", { name: "Cross-validated errors" });
  // Both clicks are in one task, so the fit cannot finish between them.
  const runningText = await fitButton.evaluate(async (button: HTMLElement) => {
    button.click();
    await Promise.resolve();
    const { innerText } = button.parentElement!;
    button.click();
    return innerText;
  });
  expect(runningText).toMatch(/Cancel the fit.*Analyzing, 0%/s);
  await expect(page.getByRole("progressbar", { name: "Fitting" })).toBeHidden();
  await expect(errors).toBeHidden();

  const osnrField = getRegion(page, "True values")
    .getByRole("textbox", { name: /^OSNR of PAM4/ })
    .first();
  const osnrLabel = await osnrField.inputValue();
  await osnrField.fill(String(Number(osnrLabel) / 10));
  await fitButton.click();
  await openPage(page, "Compare");
  await openPage(page, "Calibrate");
  await expect(errors.getByRole("row", { name: /^OSNR/ })).toContainText(/dB.*dB/);
  await expectAccessible(page);
  const errorsText = await errors.textContent();
  await page.reload();
  await expect(errors).toHaveText(errorsText!);
  await expect(getRegion(page, "Captures that would help most").getByRole("listitem").first()).toBeVisible();
  await submitField(getRegion(page, "Labels that look mistyped"), "OSNR of PAM4", osnrLabel);
  await expect(osnrField).toHaveValue(osnrLabel);
  await expect(page.getByText("changed since the fit")).toBeVisible();
  await getButton(page, "Save with the correction").click();

  await getButton(page.getByRole("group", { name: "Simulated bench" }), "Edit").click();
  await fillField(page.getByRole("textbox", { name: "Name" }), "Renamed");
  await submitField(page, "Sample rate", "80");
  await getButton(page, "Save the changes").click();

  const profile = page.getByRole("group", { name: "Renamed" });
  await expect(profile).toContainText(/80 GSa\/s.*corrects/);
  await expect(profile.getByRole("checkbox", { name: "Use for new captures" })).not.toBeChecked();
  const text = await readDownload(getButton(profile, "Export"));
  const { scores } = JSON.parse(text).settings.calibration;
  const appliedScores = scores.filter((score: { kept: boolean }) => score.kept);
  expect(appliedScores).not.toEqual([]);
  for (const { errorAfter, errorBefore } of appliedScores) expect(errorAfter).toBeLessThanOrEqual(errorBefore);

  await getButton(profile, "Delete").click();
  await expect(profile).toBeHidden();
  await chooseFiles(page, getButton(page, "Import a profile"), [createFile("bench.json", text)]);
  await getButton(profile, "Apply to 30 captures").click();
  await waitForAnalysis(page);
  await openPage(page, "Captures");
  await expect(page.getByRole("main")).toContainText(/calibrated on this bench/i);

  // A calibration of another model version is kept, and one click fits it again.
  const outdated = text.replace(/eye-[0-9a-f]{8}/, "eye-00000000");
  await openPage(page, "Calibrate");
  await chooseFiles(page, getButton(page, "Import a profile"), [createFile("outdated.json", outdated)]);
  await expect(page.getByText("Replaced the profile")).toBeVisible();
  await expect(page.getByText("Saved the changes")).toBeHidden();
  await getButton(profile, "Apply to 30 captures").click();
  await expect(getButton(profile, "Refit to 30 labeled captures")).toBeVisible();
  await openPage(page, "Captures");
  await expect(page.getByRole("main")).toContainText("needs refitting");
  await waitForAnalysis(page);
  await getButton(getRegion(page, "Calibration"), "Refit to 30 labeled captures").click();
  await expect(getRegion(page, "Calibration")).toBeHidden();
  await expect(page.getByRole("main")).toContainText(/calibrated on this bench/i);
  await openPage(page, "Calibrate");
  expect(await readDownload(getButton(profile, "Export"))).not.toContain("eye-00000000");
});

test("a profile replaces the previous one, can be undone, and is named in results @calibrate", async ({ page }) => {
  const { file, box, timeSpanS } = createScreenshot("eye.png");
  const getProfile = (name: string) => page.getByRole("group", { name, exact: true });
  const nameField = page.getByRole("textbox", { name: "Name" });
  async function readBaudGBd() {
    await waitForAnalysis(page);
    await openPage(page, "Captures");
    return readCardValue(page, "Baud rate");
  }

  await page.goto("./#/calibrate");
  await submitField(page, "Crop", [box[0], box[1], 0.75 * box[2], box[3]].map(Math.round).join());
  await fillField(page.getByRole("textbox", { name: "Time span" }), "eighty");
  await getButton(page, "Save the settings only").click();
  await expect(page.getByText("Not saved. Correct the marked field")).toBeVisible();
  await expect(getRegion(page, "Profiles")).toContainText("No profiles");
  await submitField(page, "Time span", String(timeSpanS * 1e12));
  await getButton(page, "Save the settings only").click();
  await expect(getProfile("My bench")).toContainText("Crop");

  await submitField(page, "Time span", String(timeSpanS * 1e12));
  await fillField(nameField, "My bench");
  await getButton(page, "Save the settings only").click();
  await expect(page.getByText("A profile named My bench exists")).toBeVisible();
  await fillField(nameField, "Uncropped");
  await getButton(page, "Save the settings only").click();
  await expect(getProfile("Uncropped").getByRole("checkbox")).toBeChecked();
  await getProfile("My bench").getByRole("checkbox").check();
  await addFiles(page, file);
  await expect(getRegion(page, "True values")).toBeVisible();
  const croppedGBd = await readBaudGBd();
  expect(croppedGBd).toBeCloseTo(0.75 * 26, 0);

  await openPage(page, "Calibrate");
  await getButton(getProfile("Uncropped"), "Apply to 1 capture").click();
  expect(await readBaudGBd()).toBeCloseTo(26, 0);
  await expect(page.getByRole("article")).toContainText("Profile Uncropped");
  expect(await readExport(page, "CSV")).toMatch(/,profile\r\n.*,Uncropped\r\n/);
  await getButton(page, "Undo").click();
  expect(await readBaudGBd()).toBe(croppedGBd);

  await openPage(page, "Calibrate");
  await getButton(getProfile("My bench"), "Edit").click();
  await fillField(nameField, "Cropped");
  await getButton(page, "Save the changes").click();
  await expect(getProfile("My bench")).toBeHidden();
  await expect(getProfile("Cropped").getByRole("checkbox")).toBeChecked();
  await openPage(page, "Captures");
  await expect(page.getByRole("article")).toContainText("Profile Cropped");
  expect(await readExport(page, "report")).toMatch(/profile Cropped.*Original image.*Crop<\/td>/s);
});
