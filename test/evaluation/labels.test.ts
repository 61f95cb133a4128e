import { describe, expect, test } from "vitest";
import { matchLabels, parseLabels } from "../../src/evaluation/labels/sheet.ts";
import { parseLabelsFromPath } from "../../src/evaluation/labels/fromPath.ts";
import { getResultNames } from "../../src/core/formatting.ts";
import { assignLabels } from "../../src/evaluation/labels/assign.ts";
import { serializeCsv } from "../../src/export/csv.ts";
import { createEstimate, createResult } from "./results.ts";

describe("parseLabels", () => {
  test.each([
    ["a clean file", "file,format,osnrDb,cdPsNm\na.png,PAM4,30.5,40\nb.png,NRZ,,0\n"],
    ["semicolons and decimal commas", "file;format;osnrDb;cdPsNm\r\na.png;PAM4;30,5;40\r\nb.png;NRZ;;0\r\n"],
    ["tabs in another order", "cdPsNm\tfile\tformat\tosnrDb\r40\ta.png\tPAM4\t30.5\r0\tb.png\tNRZ\tn/a"],
    ["title and empty rows", "Bench 2, Monday\n\nfile,format,osnrDb,cdPsNm\n,,,\na.png,PAM4,30.5,40\n\nb.png,NRZ,,0\n"],
    ["Excel's sep= line", '\ufeffsep=;\n"file";format;osnrDb;cdPsNm;\na.png;PAM4;"30,5";40;\nb.png;NRZ;-;0;'],
    [
      "hand-typed aliases and units",
      "File name, Modulation, OSNR (dB), CD [ps/nm]\na.png, pam-4, 30.5 dB, \u221240\nb.png, OOK, ?, 0",
    ],
    [
      "true values beside estimates",
      "file,format,osnr,True OSNR (dB),cdPsNmTrue\na.png,PAM4,29,30.5,40\nb.png,NRZ,35,,0",
    ],
    ["a row of units", "file,format,osnr,cd\n,,dB,ps/nm\na.png,PAM4,30.5,40\nb.png,NRZ,,0"],
  ])("parses %s", (_, text) => {
    expect(parseLabels(text).rows).toEqual([
      { file: "a.png", labels: { format: "PAM4", osnrDb: 30.5, cdPsNm: 40 } },
      { file: "b.png", labels: { format: "NRZ", cdPsNm: 0 } },
    ]);
  });

  test.each([
    ["name,value\na.png,3", /needs a column "file"/],
    ["file,osnrDb\na.png,30,5", /Row 2: It has more cells/],
    ["file,osnrDb\n\na.png,high", /Row 3: OSNR "high" is not a number in dB/],
    ["file,baudGBd\na.png,26e9", /outside 0.001 to 1000 GBd/],
    ["file,baudGBd\na.png,26 MBd", /not a number in GBd/],
    ['file,cdPsNm\na.png,"1,200"', /thousands or decimals/],
    ["file;osnrDb;cdPsNm\na.png;18,5;17.000", /thousands or decimals/],
    ["file,format\na.png,PAM5", /"PAM5" is none of/],
    ["file,osnrDb\na.png,30\na.png,31", /Row 3: An earlier row/],
    ["file,osnr,OSNR (dB)\na.png,30,31", /Two columns give osnrDb/],
    ['file,osnrDb\n"a.png,30\nb.png,31', /quotation mark/],
    ["file,osnrDb\na.png,30\ufffddB", /Windows-1252/],
    ["file,osnrDb,osnrDbLow\na.png,30,29", /results export.*osnrDbTrue/],
    ["f\0i\0l\0e\0", /CSV UTF-8/],
  ])("rejects %j with the code invalid-labels and the cause", (text, cause) => {
    expect(() => parseLabels(text)).toThrow(
      expect.objectContaining({ code: "invalid-labels", message: expect.stringMatching(cause) }),
    );
  });
});

describe("matchLabels", () => {
  const matchSheet = (text: string, ...captures: string[][]) =>
    matchLabels(parseLabels(`file,osnr\n${text}`), captures);

  test("ignores case, parent directories, the path separator and a missing extension", () => {
    const { labels, notices } = matchSheet(
      "C:\\run\\A.PNG,1\nb,2\nC2x.trc,3",
      ["run/a.png"],
      ["/x/b.png"],
      ["C1x.trc", "C2x.trc"],
    );
    expect(labels).toEqual([{ osnrDb: 1 }, { osnrDb: 2 }, { osnrDb: 3 }]);
    expect(notices).toEqual([]);
  });

  test("equates no-break spaces, decomposed accents, and the micro sign and mu", () => {
    expect(matchSheet("Müller\u00a05\u00b5s.png,1", ["Mu\u0308ller 5\u03bcs.png"]).labels).toEqual([{ osnrDb: 1 }]);
  });

  test("distinguishes files with the same name by their directories", () => {
    const { labels } = matchSheet("a/eye.png,1\nb/eye.png,2", ["x/b/eye.png"], ["x/a/eye.png"], ["x/c/eye.png"]);
    expect(labels).toEqual([{ osnrDb: 2 }, { osnrDb: 1 }, undefined]);
  });

  test("assigns no labels and adds a notice if a match is ambiguous", () => {
    expect(matchSheet("eye.png,1", ["a/eye.png"], ["b/eye.png"]).labels).toEqual([undefined, undefined]);
    const { labels, notices } = matchSheet("a/eye.png,1\nb/eye.png,2\ngone.png,3", ["eye.png"]);
    expect(labels).toEqual([undefined]);
    expect(notices).toEqual([expect.stringMatching(/No capture.*gone.png/), expect.stringMatching(/ambiguous/)]);
  });

  test("names the encoding if a name from a Windows-1252 file matches no capture, and keeps the other labels", () => {
    const text = new TextDecoder().decode(Buffer.from("Müller 5µs.png,1\nb.png,2", "latin1"));
    const { labels, notices } = matchSheet(text, ["Müller 5µs.png"], ["b.png"]);
    expect(labels).toEqual([undefined, { osnrDb: 2 }]);
    expect(notices.join(" ")).toMatch(/Windows-1252.*CSV UTF-8/);
  });

  test("lists unrecognized columns in a notice", () => {
    expect(matchLabels(parseLabels("file,osnr,cd_set\na,1,2"), [["a"]]).notices[0]).toContain("cd_set");
  });
});

describe("a results export as a label sheet", () => {
  const createResults = (files: string[], count: number) =>
    Array.from({ length: count }, () => createResult(createEstimate("osnrDb", 20, 1), { files }));
  const captures = [
    { results: createResults(["=a, b.png"], 1), labels: [{ format: "PAM4", osnrDb: 30 }] },
    { results: createResults(["run/C1x.trc", "run/C2x.trc"], 1), labels: [{ osnrDb: 31 }] },
    { results: createResults(["v1.2 (old)/eye (1).png"], 3), labels: [{}, { osnrDb: 32 }, { cdPsNm: 40 }] },
  ];
  const text = serializeCsv(
    captures.flatMap(({ results, labels }) =>
      getResultNames(results).map((name, i) => ({ name, result: results[i], labels: labels[i] })),
    ),
  );
  const { labels, notices } = matchLabels(
    parseLabels(text),
    captures.map(({ results }) => results[0].files),
  );

  test("gives each result its true values, and none of its estimates", () => {
    expect(notices).toEqual([]);
    expect(captures.map(({ results }, i) => assignLabels(labels[i], results))).toEqual(
      captures.map((capture) => capture.labels),
    );
  });

  test("assigns no labels to a capture that now has other panels", () => {
    expect(assignLabels(labels[2], captures[2].results.slice(1))).toBeUndefined();
    expect(assignLabels(labels[2], captures[2].results.slice(2))).toBeUndefined();
  });
});

describe("parseLabelsFromPath", () => {
  test.each([
    ["PAM4_26GBd_osnr30_cd-40.png", { format: "PAM4", baudGBd: 26, osnrDb: 30, cdPsNm: 40 }],
    [
      "NRZ/osnr_25/pam-8 26p5625gbaud ro0.2 ps0.9.png",
      { format: "PAM8", baudGBd: 26.5625, osnrDb: 25, rollOff: 0.2, shapingRate: 0.9 },
    ],
    ["PM-16QAM_18.5dB_osnr_32GBd_1200psnm.mat", { format: "DP-16QAM", osnrDb: 18.5, baudGBd: 32, cdPsNm: 1200 }],
    ["att_3dB_osnr_30dB.png", { osnrDb: 30 }],
    ["osnr_007.png", {}],
    ["nrz_vs_pam4.png", {}],
    ["notebook/abcd40/zero1.png", {}],
  ])("parses %s", (path, labels) => {
    expect(parseLabelsFromPath(path)).toEqual(labels);
  });
});
