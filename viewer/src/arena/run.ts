import { Vector3 } from "three";
import { type ArenaData, floats, none, words } from "../data";

export interface AgentState {
  feet: Vector3;
  /** Degrees, from +x toward +z. */
  heading: number;
  rayLengths: Float32Array;
}

export interface CameraState {
  position: Vector3;
  target: Vector3;
  blockedBy: number | undefined;
}

/** Reads the recorded frames. */
export class Run {
  readonly hasCamera: boolean;
  private readonly numbers: Float32Array;
  private readonly blockers: Uint32Array;
  /** Where each agent starts within a frame; the last is where the camera does. */
  private readonly offsets = [0];
  private readonly frameSize: number;
  private readonly firstFrames = [0];

  constructor(readonly data: ArenaData) {
    this.numbers = floats(data.numbers);
    this.blockers = words(data.cameraBlockers);
    this.hasCamera = this.blockers.length > 0;
    for (const [index, agent] of data.agents.entries())
      this.offsets.push(this.offsets[index] + 4 + agent.rayAngles.length);
    for (const [index, layout] of data.layouts.entries())
      this.firstFrames.push(this.firstFrames[index] + layout.frames);
    this.frameSize = this.numbers.length / data.steps.length;
  }

  /** Which layout a frame shows, and the first frame that does. */
  layoutAt(frame: number): { layout: number; firstFrame: number } {
    const layout = this.firstFrames.findLastIndex((first) => first <= frame);
    return { layout, firstFrame: this.firstFrames[layout] };
  }

  /** The first frame that shows what happened at a step. */
  frameAt(step: number): number {
    const frame = this.data.steps.findIndex((kept) => kept >= step);
    return frame < 0 ? this.data.steps.length - 1 : frame;
  }

  agent(frame: number, agent: number): AgentState {
    const start = frame * this.frameSize;
    const numbers = this.numbers.subarray(start + this.offsets[agent], start + this.offsets[agent + 1]);
    return { feet: new Vector3().fromArray(numbers), heading: numbers[3], rayLengths: numbers.subarray(4) };
  }

  camera(frame: number): CameraState | undefined {
    if (!this.hasCamera) return undefined;
    const start = (frame + 1) * this.frameSize - 6;
    return {
      position: new Vector3().fromArray(this.numbers, start),
      target: new Vector3().fromArray(this.numbers, start + 3),
      blockedBy: this.blockers[frame] === none ? undefined : this.blockers[frame],
    };
  }

  /** Each door's state, as a place in `doorStateNames`. */
  doorStates(frame: number): number[] {
    const { layout, firstFrame } = this.layoutAt(frame);
    const { doors, doorStates } = this.data.layouts[layout];
    const start = (frame - firstFrame) * doors.length;
    return Array.from(doorStates.slice(start, start + doors.length), Number);
  }
}
