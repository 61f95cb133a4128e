import { type Canvas, createCanvas, ImageData } from "@napi-rs/canvas";
import type { RgbaImage } from "../../../../src/core/capture.ts";
import type { Random } from "../../../../src/dsp/random.ts";
import { mixColors, type Rgb } from "../../../../src/imaging/color.ts";
import { nodeHost } from "../../../../src/platform/node/host.ts";

/** Applies what happens to an image on its way to the user: blur, a grayscale conversion or a camera, and JPEG compression. */
export async function degradeImage(
  source: Canvas,
  random: Random,
): Promise<{ image: RgbaImage; convertColor: (color: Rgb) => Rgb }> {
  const { width, height } = source;
  const kind = random.pickWeighted(["none", 78], ["grayscale", 11], ["photo", 11]);
  const rgba = new Uint8ClampedArray(
    (kind === "photo" || random.bernoulli(0.3) ? blurCanvas(source, random) : source).data(),
  );
  const blackLevel = random.uniform(0, 30);
  const gains = [0, 1, 2].map(() => random.uniform(0.72, 0.95));
  const convertColor = (color: Rgb): Rgb => {
    const luma = 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2];
    if (kind === "photo") return color.map((value, channel) => blackLevel + gains[channel] * value) as Rgb;
    return mixColors(color, [luma, luma, luma], +(kind === "grayscale"));
  };
  if (kind === "grayscale") {
    for (let i = 0; i < rgba.length; i += 4)
      rgba[i] = rgba[i + 1] = rgba[i + 2] = 0.3 * rgba[i] + 0.59 * rgba[i + 1] + 0.11 * rgba[i + 2];
  }
  if (kind === "photo") {
    const [slopeX, slopeY, noise] = [random.normal(0, 0.15), random.normal(0, 0.15), random.uniform(2, 9)];
    for (let i = 0; i < rgba.length; i += 4) {
      const illumination = 1 + slopeX * (((i / 4) % width) / width - 0.5) + slopeY * (i / rgba.length - 0.5);
      const offset = blackLevel + random.uniform(-noise, noise);
      for (let channel = 0; channel < 3; channel++)
        rgba[i + channel] = illumination * (offset + gains[channel] * rgba[i + channel]);
    }
  }
  if (random.bernoulli(0.4)) return { image: { kind: "image", width, height, rgba }, convertColor };
  source.getContext("2d").putImageData(new ImageData(rgba, width, height), 0, 0);
  return { image: await nodeHost.decodeImage(source.encodeSync("jpeg", random.integer(45, 95))), convertColor };
}

function blurCanvas(source: Canvas, random: Random): Canvas {
  const scale = random.uniform(0.55, 0.95);
  const small = createCanvas(Math.round(scale * source.width), Math.round(scale * source.height));
  small.getContext("2d").drawImage(source, 0, 0, small.width, small.height);
  const blurred = createCanvas(source.width, source.height);
  blurred.getContext("2d").drawImage(small, 0, 0, source.width, source.height);
  return blurred;
}
