import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseFieldText } from "../../src/app/ui/settingText.ts";
import { formatFieldText, formatSetting } from "../../src/core/settingFormatting.ts";

describe("parseFieldText", () => {
  it.each(["50", " 50,0 ", "50e9", "50000000000", "50G", "50 GSa/s", "50 GS/s", "50000 MSa/s", "50 ghz"])(
    "parses %j as 50 GSa/s",
    (text) => expect(parseFieldText("sampleRateHz", text)).toBe(50e9),
  );

  it.each(["80", "80 ps", "0.08ns", "80e-12"])("parses %j as 80 ps", (text) => {
    expect(parseFieldText("timeSpanS", text)).toBe(80e-12);
  });

  it("distinguishes a blank field from zero", () => {
    expect(parseFieldText("zeroLevel", " ")).toBeUndefined();
    expect(parseFieldText("zeroLevel", "0")).toBe(0);
    expect(parseFieldText("zeroLevel", "−0,25")).toBe(-0.25);
  });

  it("parses lists and choices", () => {
    expect(parseFieldText("crop", "12, 80; 900 520")).toEqual([12, 80, 900, 520]);
    expect(parseFieldText("channelOrder", "Channel 2 , 1")).toEqual(["Channel 2", "1"]);
    expect(parseFieldText("eyeKind", "optical")).toBe("optical");
  });

  it.each([
    ["baudHz", "fast", "Type a number in GBd"],
    ["baudHz", "26 ps", "Type a number in GBd"],
    ["baudHz", "-26", "from 0.000001 to 10000 GBd"],
    ["baudHz", "26000", "from 0.000001 to 10000 GBd"],
    ["baudHz", "53125", "from 0.000001 to 10000 GBd"],
    ["timeSpanS", "0.008", "from 0.1 to"],
    ["wavelengthNm", "1,550", "thousands separator"],
    ["wavelengthNm", "1.55", "from 400 to 2500 nm"],
    ["segment", "0", "Type a number from 1."],
    ["segment", "1.5", "Type an integer"],
    ["crop", "1, 2, 3", "x, y, width and height"],
  ] as const)("rejects a %s of %j", (name, text, message) => expect(() => parseFieldText(name, text)).toThrow(message));

  it("inverts formatFieldText", () => {
    const property = fc.property(fc.integer({ min: 1, max: 999_999_999 }), (baudKHz) => {
      expect(parseFieldText("baudHz", formatFieldText("baudHz", 1e3 * baudKHz))).toBe(1e3 * baudKHz);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("formatSetting", () => {
  it("uses the display unit, or the label of a choice", () => {
    expect(formatSetting("baudHz", 26.5625e9)).toBe("26.5625 GBd");
    expect(formatSetting("eyeKind", "equalised")).toBe("Equalized");
  });
});
