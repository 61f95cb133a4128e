import { InputError } from "../../core/errors.ts";
import { staleAfterSchema } from "../../monitor/timeout.ts";
import { TextField } from "../ui/TextField.tsx";
import { useWatchOptions } from "./options.ts";
import { useRuns } from "./runs.ts";
import { useSession } from "./session.ts";
import { playEventSound } from "./sound.ts";

function setStaleTimeout(text: string): void {
  const { data, error } = staleAfterSchema
    .optional()
    .safeParse(text.trim() ? Number(text.replace(",", ".")) : undefined);
  if (error) throw new InputError("invalid-setting", `Invalid timeout "${text}": ${error.issues[0].message}.`);
  useWatchOptions.setState({ staleAfterS: data });
}

function setSound(hasSound: boolean): void {
  useWatchOptions.setState({ hasSound });
  if (hasSound) playEventSound("pass");
}

export function OptionFields() {
  const { staleAfterS, hasSound = false, storesEveryCapture = false } = useWatchOptions();
  const isWatching = useSession(({ session }) => !!session);
  const isVideo = useRuns(({ run }) => run?.kind === "video");
  return (
    <div className="watch-options row">
      <TextField
        label="Stale after"
        unit="s"
        placeholder="automatic"
        value={String(staleAfterS ?? "")}
        onCommit={setStaleTimeout}
      />
      <label className="check">
        <input type="checkbox" checked={hasSound} onChange={({ target }) => setSound(target.checked)} />
        Sound at each event
      </label>
      {!(isWatching && isVideo) && (
        <label className="check">
          <input
            type="checkbox"
            checked={storesEveryCapture}
            onChange={({ target }) => useWatchOptions.setState({ storesEveryCapture: target.checked })}
          />
          Store every capture of a directory or an instrument
        </label>
      )}
    </div>
  );
}
