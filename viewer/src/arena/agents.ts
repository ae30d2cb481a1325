import {
  BufferAttribute,
  BufferGeometry,
  GreaterDepth,
  Group,
  Line,
  LineBasicMaterial,
  LineSegments,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Points,
  PointsMaterial,
  Vector3,
} from "three";
import { Form, geometryOf } from "../stage/forms";
import { parsed } from "../stage/layer";
import { clear } from "../stage/looks";
import { Marks } from "../stage/marks";
import { around, between } from "../stage/parts";
import type { Run } from "./run";

// Apart from the four colours of doors' states.
const agentColors = ["#b5307d", "#6a4fc9", "#8c6d1f", "#2a9fb0", "#ee7733", "#5b7a2a"];
const skin = new MeshLambertMaterial();
/** Drawn only where something hides the agent. */
const ghost = new MeshBasicMaterial({ ...clear, opacity: 0.45, depthFunc: GreaterDepth });
const dark = "#22262d";
/** Each is a draw call or two, and more would be a tangle. */
const mostTrails = 200;
/** This many frames of a trail are drawn strongly, and the rest faintly. */
const recentFrames = 150;

export function agentColor(agent: number): string {
  return agentColors[agent % agentColors.length];
}

function toward(degrees: number): Vector3 {
  return new Vector3(Math.cos((degrees * Math.PI) / 180), 0, Math.sin((degrees * Math.PI) / 180));
}

/** The agents, with their trails and sensor rays. An agent's owner number is -1 minus its index. */
export class Agents {
  readonly bodies = new Group();
  readonly trails = new Group();
  readonly rays = new Group();
  private readonly ends: Marks;
  private readonly ghosts: Marks;
  private readonly sides: Marks;
  private readonly noses: Marks;
  private readonly rayTips: Marks;
  private readonly rayLines: LineSegments;

  constructor(private readonly run: Run) {
    const { agents } = run.data;
    this.ends = new Marks(Form.sphere, agents.length * 2, skin).castShadows();
    this.sides = new Marks(Form.tube, agents.length, skin).castShadows();
    this.noses = new Marks(Form.cone, agents.length, skin);
    this.ghosts = new Marks(Form.sphere, agents.length * 2, ghost);
    this.bodies.add(this.ends, this.ghosts, this.sides, this.noses);

    const rayCount = agents.reduce((sum, { rayAngles }) => sum + rayAngles.length, 0);
    const beam = new LineBasicMaterial({ color: dark, opacity: 0.6, ...clear });
    this.rayLines = new LineSegments(geometryOf(new Float32Array(rayCount * 6)), beam);
    this.rayLines.frustumCulled = false;
    this.rayTips = new Marks(Form.sphere, rayCount, skin);
    if (rayCount > 0) this.rays.add(this.rayLines, this.rayTips);

    for (let agent = 0; agent < Math.min(agents.length, mostTrails); agent++) this.trails.add(...this.makeTrail(agent));
  }

  /** Trails run from `firstFrame`, where the present layout began. */
  show(frame: number, firstFrame: number): void {
    for (const marks of [this.ends, this.ghosts, this.sides, this.noses, this.rayTips]) marks.restart();
    const beams = this.rayLines.geometry.getAttribute("position");
    let beam = 0;
    for (const [agent, { radius, height, rayAngles }] of this.run.data.agents.entries()) {
      const { feet, heading, rayLengths } = this.run.agent(frame, agent);
      const above = (rise: number): Vector3 => feet.clone().setY(feet.y + rise);
      const [low, high, center] = [above(radius), above(height - radius), above(height / 2)];
      const [color, owner] = [parsed(agentColor(agent)), -1 - agent];
      const ahead = (reach: number): Vector3 => high.clone().addScaledVector(toward(heading), reach * radius);
      this.ends.place(around(low, radius), color, owner);
      this.ends.place(around(high, radius), color, owner);
      this.ghosts.place(around(high, radius * 1.01), color, owner);
      if (height > 2 * radius) this.sides.place(between(low, high, radius), color, owner);
      this.noses.place(between(ahead(0.85), ahead(1.45), radius * 0.42), parsed(dark), owner);

      for (const [ray, angle] of rayAngles.entries()) {
        const tip = center.clone().addScaledVector(toward(heading + angle), rayLengths[ray]);
        center.toArray(beams.array, beam++ * 3);
        tip.toArray(beams.array, beam++ * 3);
        this.rayTips.place(around(tip, radius * 0.16), color);
      }
    }
    beams.needsUpdate = true;
    for (const [index, trail] of this.trails.children.entries()) {
      const first = index % 2 === 0 ? firstFrame : Math.max(firstFrame, frame - recentFrames);
      (trail as Line).geometry.setDrawRange(first, frame - first + 1);
    }
  }

  // Lines between thinned frames would cut through walls, so those frames are dots.
  private makeTrail(agent: number): (Line | Points)[] {
    const { steps, stride, agents } = this.run.data;
    const positions = new Float32Array(steps.length * 3);
    for (const frame of steps.keys()) {
      const { feet } = this.run.agent(frame, agent);
      feet.setY(feet.y + agents[agent].radius * 0.15).toArray(positions, frame * 3);
    }
    const shared = new BufferAttribute(positions, 3);
    return [0.22, 1].map((opacity) => {
      const geometry = new BufferGeometry().setAttribute("position", shared);
      const style = { color: agentColor(agent), opacity, ...clear };
      if (stride === 1) return new Line(geometry, new LineBasicMaterial(style));
      return new Points(geometry, new PointsMaterial({ ...style, size: 2, sizeAttenuation: false }));
    });
  }
}
