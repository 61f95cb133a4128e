import { listFileUnits } from "./companions.ts";

/**
 * Conventions for a channel tag in a name. `pattern` captures the tag; `order` lists the tags in channel order, or is
 * empty if they are numbered.
 */
const TAG_FAMILIES = [
  {
    pattern: /(?<![a-z])([xyhv][_-]?[iq]|[iq][_-]?[xyhv])(?![a-z\d])/gi,
    order: "XI IX HI IH XQ QX HQ QH YI IY VI IV YQ QY VQ QV",
  },
  { pattern: /((?:(?<![a-z])[Cc]|C)(?:[Hh](?:an(?:nel)?)?|HAN(?:NEL)?)[ _-]?0?[1-8])(?!\d)/g, order: "" },
  { pattern: /(?<![A-Za-z\d])(C[1-8]|^c[1-8])(?!\d)/g, order: "" },
  { pattern: /(?<![a-z\d])([iq])(?![a-z\d])/gi, order: "I Q" },
];

export function hasImageExtension(path: string): boolean {
  return /\.(png|jpe?g|gif|bmp|webp|tiff?)$/i.test(path);
}

interface ChannelTag {
  /** The name without the tag, which is equal for all channels of one acquisition. */
  stem: string;
  label: string;
  rank: number;
}

/** Returns all candidate channel tags in the file name of `path`, the most likely first. */
function parseChannelTags(path: string): ChannelTag[] {
  const directory = path.slice(0, path.lastIndexOf("/") + 1);
  const name = path.slice(directory.length);
  if (hasImageExtension(name)) return [];
  return TAG_FAMILIES.flatMap(({ pattern, order }, family) =>
    [...name.matchAll(pattern)].map(({ 1: tag, index }) => {
      const label = tag.toUpperCase().replace(/[ _-]/, "");
      return {
        stem: `${directory}${name.slice(0, index)}\0${family}\0${name.slice(index + tag.length)}`,
        label,
        rank: order ? order.split(" ").indexOf(label) : Number(label.at(-1)),
      };
    }),
  );
}

/** Groups the items whose names differ only in a channel tag. Each group is sorted in channel order. */
export function groupByChannelTag<T extends { name: string }>(items: T[]): { item: T; label?: string }[][] {
  const tagged = items.map((item) => ({ item, tags: parseChannelTags(item.name) }));
  const ranks = new Map<string, number[]>();
  for (const { stem, rank } of tagged.flatMap(({ tags }) => tags)) {
    if (!ranks.has(stem)) ranks.set(stem, []);
    ranks.get(stem)!.push(rank);
  }
  // A duplicate tag implies several acquisitions that the names do not distinguish, so those items are not grouped.
  const isGroupTag = ({ stem }: ChannelTag) => {
    const stemRanks = ranks.get(stem)!;
    return stemRanks.length > 1 && stemRanks.length <= 8 && new Set(stemRanks).size === stemRanks.length;
  };
  const groups = new Map<string | number, { item: T; label?: string; rank: number }[]>();
  tagged.forEach(({ item, tags }, i) => {
    const tag = tags.find(isGroupTag);
    const key = tag?.stem ?? i;
    groups.set(key, [...(groups.get(key) ?? []), { item, label: tag?.label, rank: tag?.rank ?? 0 }]);
  });
  return [...groups.values()].map((group) => group.sort((a, b) => a.rank - b.rank));
}

/**
 * Files whose names differ only in a channel tag (C1, _ch2, XI) form a group, and so do a header and its sample file.
 * Any other file is a group of one.
 */
export function groupFiles<T extends { name: string }>(files: T[]): T[][] {
  const units = listFileUnits(files).map((unit) => ({ name: unit[0].name, unit }));
  return groupByChannelTag(units).map((group) => group.flatMap(({ item }) => item.unit));
}
