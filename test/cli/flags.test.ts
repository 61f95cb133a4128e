import { writeFileSync } from "node:fs";
import { Command } from "commander";
import { describe, expect, test } from "vitest";
import { addLimit, addSettingFlags, resolveSettings } from "../../src/cli/flags.ts";
import { SETTING_NAMES, type Settings } from "../../src/core/settings.ts";
import { serializeProfile } from "../../src/storage/profile.ts";
import { createTemporaryDirectory } from "./temporaryDirectory.ts";

const getPath = createTemporaryDirectory();

async function parseSettings(args: string, profileSettings?: Settings): Promise<Settings> {
  const profileArgs = profileSettings ? ["--profile", getPath("bench.json")] : [];
  if (profileSettings) writeFileSync(profileArgs[1], serializeProfile({ name: "Bench", settings: profileSettings }));
  const command = addSettingFlags(new Command().exitOverride().configureOutput({ outputError() {} }));
  const flags = command.parse([...profileArgs, ...(args.match(/\S+/g) ?? [])], { from: "user" }).opts();
  const { appliedProfile, ...settings } = await resolveSettings(flags);
  expect(appliedProfile?.name).toBe(profileSettings && "Bench");
  return settings;
}

describe("resolveSettings", () => {
  test("returns no settings without flags", async () => {
    expect(await parseSettings("")).toStrictEqual({});
  });

  test("maps every documented flag to its setting", async () => {
    const settings = await parseSettings(`
      --sample-rate 50e9 --baud 26e9 --time-span 80e-12 --crop 12,80,900,520 --unit-interval 450 --no-ocr
      --raw int8 --channels 4 --byte-order big --arrangement planar --variable rx --segment 2 --channel-order 1,XQ
      --extinction-ratio 5.2 --receiver-bandwidth 26.5e9
      --reference-filter applied --scope-noise 12e-6 --noise-bandwidth 28e9 --jitter-ber 1e-15 --tdecq-taps 15
      --tdecq-target-ser 9.6e-3 --tdecq-max-precursors 2 --tdecq-min-main-tap 0.8 --tdecq-max-side-tap 0.4
      --tdecq-threshold-adjust 1 --mask 0.25,0.4,0.45,0.25,0.28,0.4 --mask-name NRZ --mask-hit-ratio 1e-5
      --signal lanes --eye-kind equalised --zero-level -0.5 --wavelength 1310 --only osnr --model optinception
      --fec-threshold 1.25e-2 --subcarriers 4 --corners 10,20,900,30,890,520,15,500`);
    expect(settings).toEqual({
      sampleRateHz: 50e9,
      baudHz: 26e9,
      timeSpanS: 80e-12,
      crop: [12, 80, 900, 520],
      corners: [10, 20, 900, 30, 890, 520, 15, 500],
      unitIntervalPx: 450,
      ocr: false,
      raw: { type: "int8", channels: 4, byteOrder: "big", arrangement: "planar" },
      variable: "rx",
      segment: 2,
      channelOrder: ["1", "XQ"],
      signal: "lanes",
      eyeKind: "equalised",
      extinctionRatioDb: 5.2,
      receiverBandwidthHz: 26.5e9,
      zeroLevel: -0.5,
      referenceFilter: "applied",
      scopeNoise: 12e-6,
      noiseBandwidthHz: 28e9,
      jitterBer: 1e-15,
      tdecqTapCount: 15,
      tdecqTargetSer: 9.6e-3,
      tdecqMaxPrecursors: 2,
      tdecqMinMainTap: 0.8,
      tdecqMaxSideTap: 0.4,
      tdecqThresholdPercent: 1,
      mask: "0.25,0.4,0.45,0.25,0.28,0.4",
      maskName: "NRZ",
      maskHitRatio: 1e-5,
      wavelengthNm: 1310,
      fecThreshold: 1.25e-2,
      subcarrierCount: 4,
      only: "osnr",
      model: "optinception",
    });
    expect(SETTING_NAMES.filter((name) => !(name in settings))).toEqual([
      "noiseReference",
      "calibration",
      "appliedProfile",
    ]);
  });

  test.each([
    ["--baud 26", /such as 26e9/],
    ["--segment 1.5", /an integer/],
    ["--zero-level=", /a number/],
    ["--crop 1,2,3", /width and height/],
    ["--crop 1,2,3,4,5", /width and height/],
    ["--crop 1,2,0,4", /width and height/],
    ["--signal optical", /coherent, differential, lanes/],
    ["--channels 2", /need --raw/],
  ])("rejects %s", async (args, message) => {
    await expect(parseSettings(args)).rejects.toThrow(message);
  });

  test("overrides a profile one field at a time", async () => {
    const raw = { type: "int8", channels: 4, byteOrder: "big", arrangement: "planar" } as const;
    const profile = { raw, sampleRateHz: 50e9, timeSpanS: 1e-10, ocr: false };
    expect(await parseSettings("--channels 2 --baud 26e9", profile)).toEqual({
      raw: { ...raw, channels: 2 },
      sampleRateHz: 50e9,
      baudHz: 26e9,
      ocr: false,
    });
  });

  test("names the profile and the field of an out-of-range value", async () => {
    await expect(parseSettings("", { timeSpanS: 80 })).rejects.toMatchObject({
      code: "invalid-setting",
      message: expect.stringMatching(/bench\.json: .*timeSpanS = 80/),
    });
  });

  test("accepts an out-of-range profile value that a flag overrides", async () => {
    expect(await parseSettings("--time-span 80e-12", { timeSpanS: 80 })).toEqual({ timeSpanS: 80e-12 });
  });
});

describe("addLimit", () => {
  test("accumulates limits", () => {
    const texts = ["osnrDb=30..", "cd=..80.5", "format=pam-4", "tdecqDb=..3.4"];
    expect(texts.reduce((limits, text) => addLimit(text, limits), {})).toEqual({
      osnrDb: { min: 30 },
      cdPsNm: { max: 80.5 },
      format: "PAM4",
      tdecqDb: { max: 3.4 },
    });
  });

  test.each(["osnr=30", "osnr=40..30", "unknown=1..", "cd=-40..40", "osnr=.."])("rejects %s", (text) => {
    expect(() => addLimit(text)).toThrow(expect.objectContaining({ code: "commander.invalidArgument" }));
  });

  test("rejects a second limit on the same quantity", () => {
    expect(() => addLimit("osnr=..40", { osnrDb: { min: 30 } })).toThrow(/already/);
  });
});
