import { useCaptures } from "../stores/captures.ts";
import { formatCount, formatNames } from "../ui/formatting.ts";
import { Banner } from "./Banner.tsx";
import { acceptBatchOffer, findBatchOffer, formatChanges, useLastApplication } from "./batchOffer.ts";
import type { ViewProps } from "./editing.ts";

/** Offers an input of the displayed result to the other captures and panels of its batch that lack it. */
export function BatchOfferBanner(view: ViewProps) {
  // `findBatchOffer` reads both stores.
  useCaptures((state) => state.captures);
  useLastApplication();
  const offer = findBatchOffer(view);
  if (!offer) return null;
  const { changes, targets, unfinished } = offer;
  const names = formatNames(targets.map(({ name }) => name)) || "the other captures of this batch";
  const hint = `${formatCount(unfinished.length, "capture")} still being analyzed: a value that the file or the screen gives stays.`;
  return (
    <Banner
      kind="Offer"
      text={`Also use the ${formatChanges(changes)} for ${names}?`}
      hint={unfinished.length ? hint : undefined}
    >
      <button className="button primary" onClick={() => acceptBatchOffer(offer)}>
        Apply to all
      </button>
    </Banner>
  );
}
