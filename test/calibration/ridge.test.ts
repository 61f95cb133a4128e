import { describe, expect, it } from "vitest";
import { fitRidge } from "../../src/calibration/ridge.ts";
import { Random } from "../../src/dsp/random.ts";
import { computeDotProduct, range } from "../../src/dsp/statistics.ts";

describe("fitRidge", () => {
  it("gives the same held-out predictions as refitting without each group", () => {
    const random = new Random(1);
    const examples = range(0, 14).map((index) => {
      const row = [1, random.normal(), random.normal()];
      const target = 2 + row[1] - row[2] + random.normal(0, 0.3);
      return { row, target, weight: random.uniform(0.5, 2), group: Math.floor(Math.sqrt(index)) };
    });
    const priors = [[10, 1, 1]];
    fitRidge(examples, priors).heldOutPredictions.forEach((prediction, i) => {
      const others = examples.filter(({ group }) => group !== examples[i].group);
      expect(prediction).toBeCloseTo(computeDotProduct(examples[i].row, fitRidge(others, priors).coefficients), 9);
    });
  });
});
