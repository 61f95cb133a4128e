import { getButton, openPage, readDownload, readExport } from "./pageActions.ts";
import {
  addFiles,
  chooseFiles,
  createCoherentFile,
  createFile,
  createScreenshot,
  expect,
  expectAccessible,
  getRegion,
  submitField,
  test,
  waitForAnalysis,
} from "./support.ts";

test("labels come from file names, a CSV and the keyboard, and a confusion cell lists its captures @evaluate", async ({
  page,
}) => {
  const pam4 = createScreenshot("Müller_PAM4.png").file;
  await page.goto("./#/evaluate");
  await addFiles(page, pam4, { ...pam4, name: "=<b>2.png" }, createScreenshot("3.png", { format: "NRZ" }).file);
  await expect(getRegion(page, "Joint accuracy")).toContainText("1 of 1 capture");

  await chooseFiles(page, getButton(page, "Load labels"), [
    createFile("labels.csv", "Monday\nFile;Format;OSNR (dB)\n=<b>2;PAM8;\n"),
  ]);
  await submitField(page, "Format of 3.png", "ook");
  await expect(getRegion(page, "Joint accuracy")).toContainText("2 of 3 captures");
  await submitField(page, "OSNR of 3.png", "33,5");
  await expect(getButton(getRegion(page, "OSNR (dB)"), "1: true 33.5, predicted withheld")).toBeVisible();
  await expect(getRegion(page, "Joint accuracy")).toContainText("1 of 3 captures");

  await getButton(page, "Percentages").click();
  await getButton(getRegion(page, "Format"), "100%: true PAM8, predicted PAM4").press("Enter");
  const captureLink = getButton(page.getByRole("list", { name: "Captures in the selected cell" }), "=<b>2.png");
  await expect(captureLink).toBeVisible();
  await expectAccessible(page);

  const readMatrix = (format: string, encoding?: BufferEncoding) =>
    readDownload(getButton(page, `Save the Format matrix as ${format}`), encoding);
  expect(await readMatrix("CSV")).toContain("NRZ,PAM4,PAM8,withheld\r\nNRZ,1,0,0,0\r\nPAM4,0,1,0,0\r\nPAM8,0,1,0,0");
  expect(await readMatrix("SVG")).toMatch(/^<svg xmlns.*PAM8.*100%/s);
  expect(await readMatrix("PNG", "latin1")).toMatch(/^\x89PNG.{2000}/s);

  const resultsCsv = await readExport(page, "CSV");
  expect(resultsCsv).toContain("\r\n'=<b>2.png,screenshot,ok,PAM4,");
  expect(JSON.parse(await readExport(page, "JSON"))).toHaveLength(3);
  const report = await readExport(page, "report");
  expect(report).toMatch(/Joint accuracy: 33.3% \(1 of 3\).*Confusion matrix: Format.*<h2>=&#60;b&#62;2.png<\/h2>/s);
  expect(report.includes(pam4.buffer.toString("base64"))).toBe(true);

  // The export's estimate for this capture is PAM4, and its true value PAM8.
  await submitField(page, "Format of =<b>2.png", "NRZ");
  await chooseFiles(page, getButton(page, "Load labels"), [createFile("results.csv", resultsCsv)]);
  await expect(page.getByRole("textbox", { name: "Format of =<b>2.png" })).toHaveValue("PAM8");
  await expect(page.getByRole("textbox", { name: "Roll-off of 3.png" })).toHaveValue("");
  const windows1252 = Buffer.from("file,osnrDb\nMüller_PAM4.png,30\n", "latin1");
  await chooseFiles(page, getButton(page, "Load labels"), [createFile("excel.csv", windows1252)]);
  await expect(page.getByText("probably Windows-1252")).toBeVisible();

  await openPage(page, "Compare");
  await expect(page.getByRole("row", { name: /^Format/ })).toContainText(/PAM4.*NRZ.*differs/);
  await expect(page.getByRole("figure", { name: "Folded eye B" })).toBeVisible();
  await expectAccessible(page);
});

test("coherent captures ask for their sample rate, and are scored in the classes of their labels @evaluate", async ({
  page,
}) => {
  const joint = getRegion(page, "Joint accuracy");
  await page.goto("./#/evaluate");
  await addFiles(page, createCoherentFile("osnr24.npy"));
  await expect(joint).toContainText("Captures that need a sample rate: 1 of 1.");
  await expect(getRegion(page, "True values")).toContainText("needs a sample rate");
  await submitField(joint, "Sample rate", "80");
  await expect(joint).toContainText("1 of 1 capture have");

  await submitField(page, "Baud rate of osnr24.npy", "96");
  await expect(getButton(getRegion(page, "Baud rate (GBd)"), "1: true 96, predicted other")).toBeVisible();
  await expect(joint).toContainText("0 of 1 capture have");
  await submitField(page, "Baud rate of osnr24.npy", "32");
  await expect(getButton(getRegion(page, "Baud rate (GBd)"), "1: true 32, predicted 32")).toBeVisible();
  expect(await readExport(page, "report")).toMatch(/Spectrum.*Constellation X.*Constellation Y.*80 GSa\/s/s);

  // A profile with another rate leaves the capture's own.
  await openPage(page, "Calibrate");
  await submitField(page, "Sample rate", "50");
  await getButton(page, "Save the settings only").click();
  await getButton(page, "Apply to 1 capture").click();
  await expect(page.getByText("Applied the profile My bench")).toBeVisible();
  await waitForAnalysis(page);
  await openPage(page, "Captures");
  await expect(page.getByRole("article")).toContainText("Profile My bench");
  await expect(getRegion(page, "Baud rate").getByRole("listitem").nth(2)).toHaveText("32100%");
  await expect(getRegion(page, "OSNR").getByRole("listitem")).toContainText(["less", "23", "24", "25", "more"]);
});
