import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { createInstrumentServer } from "../src/platform/node/simulatedInstrument.ts";
import { expect, getRegion, submitField, test } from "./support.ts";
import { clickButton, getBoard, getVerdict } from "./watchSupport.ts";

const children: ChildProcess[] = [];
test.afterEach(() => children.splice(0).forEach((child) => child.kill("SIGKILL")));

function startCommand(...commandArguments: string[]) {
  const child = spawn(process.execPath, ["--import", "tsx", "src/cli/main.ts", ...commandArguments]);
  children.push(child);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  async function waitForOutput(pattern: RegExp): Promise<string> {
    await expect.poll(() => output, { intervals: [50] }).toMatch(pattern);
    return pattern.exec(output)![0];
  }
  return { child, waitForOutput };
}

test("a link on a simulated FlexDCA goes from pass to fail to stale, and recovers @scpi", async ({ page }) => {
  const simulator = startCommand("simulate", "--port", "0", "--log");
  const giveCue = (cue: string) => simulator.child.stdin.write(`${cue}\n`);
  const resource = await simulator.waitForOutput(/TCPIP\S+hislip\S+INSTR/);
  const server = startCommand("serve", "--port", "0", "--instrument", resource, "--interval", "0.2");
  await page.goto(`${await server.waitForOutput(/http:\S+\//)}#/watch`);
  await submitField(page, "OSNR at least", "31");
  await clickButton(page, "Instrument");
  await expect(getVerdict(page)).toHaveText("PASS");
  await expect(getBoard(page).getByRole("listitem", { name: "Format" })).toContainText("PAM4");

  giveCue("fail");
  await expect(getVerdict(page)).toHaveText("FAIL");
  giveCue("disconnect");
  await expect(getVerdict(page)).toHaveText("STALE");
  await expect(getBoard(page)).toContainText("connection");
  giveCue("pass");
  await expect(getVerdict(page)).toHaveText("PASS");
  await expect(getRegion(page, "Events")).toContainText("Outside the limits");

  server.child.kill("SIGINT");
  await expect(getVerdict(page)).toHaveText("STALE");
  await expect(getBoard(page)).toContainText("The server has stopped");
  await simulator.waitForOutput(/> :ACQuire:RUN\n> \*ESR\?\n> :SYSTem:GTLocal\n$/);
});

test("watch reports pass, fail and stale, and restores the instrument on Ctrl+C and on a closed pipe @scpi", async () => {
  const server = createInstrumentServer({ dialect: "tektronix", sampleCount: 16_384 });
  const { instrument } = server;
  const resource = `TCPIP::127.0.0.1::${await server.listen(0)}::SOCKET`;
  const getState = () => ({ ...instrument.settings, runState: instrument.runState });
  const initialState = getState();
  const startWatch = () => startCommand("watch", resource, "--json", "--interval", "0", "--limit", "osnrDb=31..");
  try {
    const { child, waitForOutput } = startWatch();
    await waitForOutput(/"verdict":"pass"/);
    instrument.setCue("fail");
    await waitForOutput(/"verdict":"fail"/);
    instrument.setCue("disconnect");
    await waitForOutput(/"verdict":"stale"/);
    instrument.setCue("pass");
    await waitForOutput(/"verdict":"stale"[^]*"verdict":"pass"/);
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([1, null]);
    expect(getState()).toEqual(initialState);

    const piped = startWatch();
    piped.child.stdout.destroy();
    await once(piped.child, "exit");
    await piped.waitForOutput(/Connected to TEKTRONIX/);
    expect(getState()).toEqual(initialState);
  } finally {
    server.close();
  }
});
