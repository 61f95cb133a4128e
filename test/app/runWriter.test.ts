import { beforeEach, describe, expect, it, vi } from "vitest";
import { useNotices } from "../../src/app/stores/notices.ts";
import { type RunUpdate, writeRunUpdate } from "../../src/app/watch/runDatabase.ts";
import { createRunWriter } from "../../src/app/watch/runWriter.ts";

vi.mock("../../src/app/watch/runDatabase.ts");

const GIB = 2 ** 30;
const update = { run: {}, samples: [{}], events: [{}], ledgerChanges: [["a.png", {}]] } as unknown as RunUpdate;
const setUsage = (usage: number) =>
  vi.stubGlobal("navigator", { storage: { estimate: async () => ({ usage, quota: 100 * GIB }) } });
const listNotices = () => useNotices.getState().notices.map(({ text }) => text);

beforeEach(() => {
  vi.resetAllMocks();
  useNotices.setState({ notices: [] });
});

describe("createRunWriter", () => {
  it("omits the samples while less than the reserve is free, and then resumes", async () => {
    const writeUpdate = createRunWriter();
    setUsage(99.5 * GIB);
    await writeUpdate(update);
    expect(writeRunUpdate).toHaveBeenLastCalledWith({ ...update, samples: [] });
    expect(listNotices()).toEqual([expect.stringContaining("the trend is not being stored")]);

    setUsage(50 * GIB);
    vi.spyOn(performance, "now").mockReturnValue(performance.now() + 10_001);
    await writeUpdate(update);
    expect(writeRunUpdate).toHaveBeenLastCalledWith(update);
  });

  it("stores the events and the ledger after a QuotaExceededError", async () => {
    setUsage(0);
    vi.mocked(writeRunUpdate).mockRejectedValueOnce(new DOMException("", "QuotaExceededError"));
    await createRunWriter()(update);
    expect(vi.mocked(writeRunUpdate).mock.calls).toEqual([[update], [{ ...update, samples: [] }]]);
    expect(listNotices()).toEqual([expect.stringContaining("the trend is not being stored")]);
  });
});
