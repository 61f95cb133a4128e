import { setImmediate } from "node:timers/promises";
import { classifySymbolRate, renderRandomScreen } from "../test/screenshot/randomScreens.ts";

const FIRST_SEED = 20_000;
const SCREEN_COUNT = 1000;

const counts = { correct: 0, unavailable: 0, refused: 0, incorrect: 0 };
for (let seed = FIRST_SEED; seed < FIRST_SEED + SCREEN_COUNT; seed++) {
  counts[await classifySymbolRate(await renderRandomScreen(seed))]++;
  await setImmediate();
}
console.log(`The symbol rate of ${SCREEN_COUNT} simulated screens, from their time span:`, counts);
