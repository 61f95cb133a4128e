import type { MonitorEvent } from "../../monitor/monitor.ts";

/** Falling tones for a failure, rising ones for a recovery. */
const FREQUENCIES_HZ: Record<MonitorEvent["type"], number[]> = {
  fail: [880, 660, 440],
  stale: [440, 440],
  unknown: [550],
  pass: [660, 880],
  warning: [],
};
const TONE_DURATION_S = 0.18;
const GAIN = 0.15;

let audioContext: AudioContext | undefined;
let endTimeS = 0;

/** Plays after the current sound. With another one already queued it is skipped, so a changing verdict builds no queue. */
export function playEventSound(type: MonitorEvent["type"]): void {
  const context = (audioContext ??= new AudioContext());
  if (endTimeS > context.currentTime + 4 * TONE_DURATION_S) return;
  endTimeS = Math.max(endTimeS, context.currentTime);
  for (const frequency of FREQUENCIES_HZ[type]) {
    const oscillator = new OscillatorNode(context, { frequency });
    const envelope = new GainNode(context, { gain: 0 });
    oscillator.connect(envelope).connect(context.destination);
    envelope.gain.setValueAtTime(GAIN, endTimeS);
    oscillator.start(endTimeS);
    endTimeS += TONE_DURATION_S;
    envelope.gain.linearRampToValueAtTime(0, endTimeS);
    oscillator.stop(endTimeS);
  }
}
