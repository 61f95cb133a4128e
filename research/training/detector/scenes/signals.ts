import type { Random } from "../../../../src/dsp/random.ts";
import { range } from "../../../../src/dsp/statistics.ts";
import { simulateDirect, type Trace } from "../../../../src/simulator/direct/link.ts";
import { drawLineCodeScene, drawOrdinaryScene } from "../../../../src/simulator/direct/ordinaryScenes.ts";
import { drawProductionScene } from "../../../../src/simulator/direct/productionScenes.ts";
import { drawResearchScene } from "../../../../src/simulator/direct/researchScenes.ts";

const SYMBOL_COUNT = 2048;

/** A simulated link of any family, or the idealized waveform of a slide. */
export function drawTrace(random: Random): Trace {
  if (random.bernoulli(0.14)) return drawIdealTrace(random);
  const drawScene = random.pickWeighted(
    [drawOrdinaryScene, 50],
    [drawResearchScene, 27],
    [drawProductionScene, 13],
    [drawLineCodeScene, 10],
  );
  const { link, bench } = drawScene(random);
  return simulateDirect(link, bench, SYMBOL_COUNT, random);
}

/** Linear or cosine edges of any duration, with little noise. */
function drawIdealTrace(random: Random): Trace {
  const samplesPerSymbol = 24;
  const levelCount = random.pickWeighted([2, 6], [3, 1], [4, 3]);
  const edgeDuration = random.logUniform(0.12, 1);
  const isLinear = random.bernoulli(0.3);
  const interference = random.bernoulli(0.5) ? 0 : random.uniform(0, 0.1 / (levelCount - 1));
  const symbols = range(0, SYMBOL_COUNT / 4).map(() => random.integer(0, levelCount - 1) / (levelCount - 1));
  const levels = symbols.map((level, i) => level + interference * (symbols.at(i - 1)! + 0.5 * symbols.at(i - 2)!));
  const clean = new Float32Array(symbols.length * samplesPerSymbol).map((_, i) => {
    const index = Math.floor(i / samplesPerSymbol);
    const progress = Math.min(1, Math.max(0, (i / samplesPerSymbol - index - 0.5) / edgeDuration + 0.5));
    const fraction = isLinear ? progress : (1 - Math.cos(Math.PI * progress)) / 2;
    return levels[index] + fraction * (levels[(index + 1) % levels.length] - levels[index]);
  });
  const deviation = random.logUniform(0.003, 0.04) / Math.sqrt(levelCount - 1);
  const noise = symbols.map(() => random.normal(0, deviation));
  return {
    clean,
    samples: clean.map((value, i) => value + noise[Math.floor(i / samplesPerSymbol)]),
    computeNoise: () => ({ variance: deviation ** 2, thirdCumulant: 0 }),
    samplesPerSymbol,
    jitter: random.logUniform(0.002, 0.05),
    extinctionRatioDb: Infinity,
  };
}
