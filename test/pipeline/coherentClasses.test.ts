import { describe, expect, test } from "vitest";
import { listClassNames } from "../../src/core/parameters.ts";
import { createNormalEstimate } from "../../src/inference/estimates.ts";
import { assignCoherentClasses } from "../../src/pipeline/coherent/classes.ts";

describe("assignCoherentClasses", () => {
  // Half a step is one standard deviation in the rows with 68%.
  test.each([
    ["baudGBd", 64.01, 0, "63 64 65", [0, 0, 100, 0, 0]],
    ["osnrDb", 18, 0.5, "17 18 19", [0, 16, 68, 16, 0]],
    ["cdPsNm", 13_400, 50, "13300 13400 13500", [0, 16, 68, 16, 0]],
    ["cdPsNm", 0, 50, "0 100 200", [0, 84, 16, 0, 0]],
    ["shapingRate", 1, 0, "0.9 0.95 1", [0, 0, 0, 100, 0]],
    ["rollOff", 0.1, 0.025, "0.05 0.1 0.15", [0, 16, 68, 16, 0]],
  ] as const)("gives %s = %d with a deviation of %d the classes %s", (parameter, value, deviation, names, percents) => {
    const estimates = assignCoherentClasses({ [parameter]: createNormalEstimate(parameter, value, deviation, "") });
    const { probabilities } = estimates[parameter];
    expect(listClassNames(probabilities).join(" ")).toBe(`below ${names} above`);
    expect(listClassNames(probabilities).map((name) => Math.round(100 * probabilities[name]))).toEqual(percents);
  });
});
