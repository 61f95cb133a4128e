/** The endings of the file names of formats that store a header and its samples separately. */
const SUFFIX_PAIRS = [
  { header: ".bin", samples: ".Wfm.bin" },
  { header: ".sigmf-meta", samples: ".sigmf-data" },
];

function replaceSuffix(name: string, suffix: string, replacement: string): string[] {
  return name.toLowerCase().endsWith(suffix.toLowerCase()) ? [name.slice(0, -suffix.length) + replacement] : [];
}

/** The names that the samples of a header called `name` would have. */
export function listSampleFileNames(name: string): string[] {
  return SUFFIX_PAIRS.flatMap(({ header, samples }) => replaceSuffix(name, header, samples));
}

/** The names that the header of a sample file called `name` would have. */
export function listHeaderFileNames(name: string): string[] {
  return SUFFIX_PAIRS.flatMap(({ header, samples }) => replaceSuffix(name, samples, header));
}

/** Pairs each header with its sample file, in that order. Every other file is a unit of its own. */
export function listFileUnits<T extends { name: string }>(files: T[]): T[][] {
  const byName = new Map(files.map((file) => [file.name.toLowerCase(), file]));
  const samplesByHeader = new Map<T, T>();
  for (const file of files) {
    const header = listHeaderFileNames(file.name).map((name) => byName.get(name.toLowerCase()))[0];
    if (header && !listHeaderFileNames(header.name).length) samplesByHeader.set(header, file);
  }
  const pairedSamples = new Set(samplesByHeader.values());
  return files
    .filter((file) => !pairedSamples.has(file))
    .map((file) => (samplesByHeader.has(file) ? [file, samplesByHeader.get(file)!] : [file]));
}
