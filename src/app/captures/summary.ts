import { formatValue } from "../../core/formatting.ts";
import type { StoredCapture } from "../../storage/record.ts";
import { formatCount } from "../ui/formatting.ts";
import { getPromptTopic, PROMPTS } from "./prompts.ts";

/** What a row of the capture list shows. `state` is the kind of a capture that needs no attention. */
export function summarizeCapture({ results, pending }: StoredCapture) {
  const result = results.find(({ status }) => status === "ok") ?? results.at(0);
  if (!result) return { state: "waiting", text: "Waiting" } as const;
  if (result.status === "refused") return { state: "refused", text: `Refused: ${result.message}` } as const;
  if (result.status === "failed") return { state: "failed", text: `Failed: ${result.message}` } as const;

  const values = (["format", "baudGBd", "osnrDb"] as const).map((name) => formatValue(result.estimates, name));
  const parts = results.length > 1 ? [formatCount(results.length, result.panel ? "panel" : "result")] : values;
  const text = parts.filter(Boolean).join(" · ");
  const topic = results.map(getPromptTopic).find(Boolean);
  if (!topic) return { state: result.kind!, text: text || "Analyzed" };
  // The unfinished analysis or its OCR may supply the input.
  const [state, status] = pending
    ? (["waiting", "Waiting"] as const)
    : (["needs-input", `Needs input: ${PROMPTS[topic].noun}`] as const);
  return { state, text: [text, status].filter(Boolean).join(" · ") };
}
