import { type Child, fill, h, icon } from "./dom";
import type { Keys } from "./keys";

export interface Playback {
  frames: number;
  /** At the speed 1×. */
  framesPerSecond: number;
  /** Drawn behind the scrubber. */
  backdrop?: Element;
  /** Draws a frame, and returns its caption. */
  show(frame: number): Child[];
}

/** The play button, scrubber and speed. */
export class Transport {
  readonly element: HTMLElement;
  private readonly button = h("button", { class: "play-button", onclick: () => this.setPlaying(!this.playing) });
  private readonly caption = h("output", { "aria-live": "off" });
  private readonly scrubber: HTMLInputElement;
  private readonly speed: HTMLSelectElement;
  private playing = false;
  private request = 0;

  constructor(
    private readonly playback: Playback,
    keys: Keys,
  ) {
    const last = playback.frames - 1;
    const scrub = (): void => this.jump(this.frame);
    this.scrubber = h("input", { type: "range", max: last, value: 0, "aria-label": "Frame", oninput: scrub });
    this.speed = speedMenu(playback.frames / playback.framesPerSecond);
    const track = h("div", { class: "track" }, playback.backdrop, this.scrubber);
    this.element = h("div", { class: "transport", hidden: last < 1 }, this.button, track, this.caption, this.speed);
    this.setPlaying(false);

    keys.add([" "], "Play or pause", () => this.setPlaying(!this.playing));
    keys.add(["ArrowLeft", "ArrowRight"], "One frame back or on; with Shift, ten", (key, event) =>
      this.jump(this.frame + (key === "ArrowLeft" ? -1 : 1) * (event.shiftKey ? 10 : 1)),
    );
    keys.add(["Home", "End"], "First or last frame", (key) => this.jump(key === "Home" ? 0 : last));
  }

  get frame(): number {
    return this.scrubber.valueAsNumber;
  }

  /** Pauses at a frame. */
  jump(frame: number): void {
    this.setPlaying(false);
    this.show(frame);
  }

  show(frame = this.frame): void {
    this.scrubber.valueAsNumber = frame; // the input clamps it
    fill(this.caption, ...this.playback.show(this.frame));
    this.scrubber.setAttribute("aria-valuetext", this.caption.textContent ?? "");
  }

  private setPlaying(playing: boolean): void {
    this.playing = playing;
    this.button.setAttribute("aria-label", playing ? "Pause" : "Play");
    fill(this.button, icon(playing ? "pause" : "play"));
    cancelAnimationFrame(this.request);
    if (!playing) return;

    const last = this.playback.frames - 1;
    let position = this.frame === last ? 0 : this.frame;
    let before = performance.now();
    const advance = (): void => {
      const now = performance.now();
      position += ((now - before) / 1000) * this.playback.framesPerSecond * Number(this.speed.value);
      before = now;
      if (Math.floor(position) !== this.frame) this.show(Math.floor(position));
      if (position >= last) this.setPlaying(false);
      else this.request = requestAnimationFrame(advance);
    };
    this.request = requestAnimationFrame(advance);
  }
}

/** Speeds in powers of four. The one chosen plays the whole within about a minute and a half. */
function speedMenu(seconds: number): HTMLSelectElement {
  const fitting = Math.min(10, Math.max(0, Math.ceil(Math.log2(seconds / 90) / 2)));
  const options = Array.from({ length: fitting + 4 }, (_, index) => {
    const speed = 4 ** (index - 1);
    return h("option", { value: speed, selected: index - 1 === fitting }, `${speed < 1 ? "¼" : speed}×`);
  });
  return h("select", { "aria-label": "Speed" }, ...options);
}
