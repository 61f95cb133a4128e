import { useEffect, useState } from "react";
import { InputError } from "../../../core/errors.ts";
import { loadFiles } from "../../stores/captures.ts";
import { reportError } from "../../stores/notices.ts";
import { runInWorker } from "../../worker/pool.ts";

async function decodeImage(blob: Blob): Promise<HTMLImageElement> {
  const image = new Image();
  image.src = URL.createObjectURL(blob);
  await image.decode().catch((error) => {
    URL.revokeObjectURL(image.src);
    throw error;
  });
  return image;
}

async function loadImage(id: string): Promise<HTMLImageElement | null> {
  const [file] = await loadFiles(id);
  if (!file) return null;
  try {
    return await decodeImage(file.blob);
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "EncodingError")) throw error;
    // Most browsers cannot decode TIFF.
    return decodeImage(await runInWorker((worker) => worker.convertToPng(file)));
  }
}

/** Undefined while loading, and null if the capture has no decodable image. */
export function useImage(id: string) {
  const [image, setImage] = useState<HTMLImageElement | null>();
  useEffect(() => {
    const loading = loadImage(id).catch((error) => {
      // The result already reports an invalid file.
      if (!(error instanceof InputError)) reportError(error);
      return null;
    });
    void loading.then(setImage);
    return () => void loading.then((image) => image && URL.revokeObjectURL(image.src));
  }, [id]);
  return image;
}
