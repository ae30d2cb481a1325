// What is painted on the floor: the regions' borders and the occupancy map.

import {
  BackSide,
  Color,
  DataTexture,
  Group,
  LineDashedMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  SRGBColorSpace,
  Vector3,
} from "three";
import { floats, type LayoutData, words } from "../data";
import { geometryOf } from "../stage/forms";
import { clear } from "../stage/looks";
import type { Label } from "../stage/stage";
import { h } from "../ui/dom";

/** Light to dark, so that it reads without hue. */
export const heatRamp = ["#fff3b0", "#8fd0b5", "#2f93b8", "#243b8f"];

function heat(share: number): Color {
  const place = Math.min(share, 0.9999) * (heatRamp.length - 1);
  return new Color(heatRamp[Math.floor(place)]).lerp(new Color(heatRamp[Math.floor(place) + 1]), place % 1);
}

export class Occupancy extends Mesh {
  /** Agent-steps in the most visited cell. */
  readonly most: number;
  private readonly texture: DataTexture;

  constructor({ cell, columns, rows, steps }: LayoutData["occupancy"], lift: number) {
    super(new PlaneGeometry(columns * cell, rows * cell).rotateX(Math.PI / 2));
    const counts = words(steps);
    this.most = counts.reduce((most, count) => Math.max(most, count), 0);
    const pixels = new DataView(new ArrayBuffer(counts.length * 4));
    for (const [index, count] of counts.entries()) {
      if (count > 0) pixels.setUint32(index * 4, heat(Math.sqrt(count / this.most)).getHex() * 256 + 235);
    }
    this.texture = new DataTexture(new Uint8Array(pixels.buffer), columns, rows);
    this.texture.colorSpace = SRGBColorSpace;
    this.texture.needsUpdate = true;
    // The plane was turned so that its rows run along +z, which leaves it facing down.
    this.material = new MeshBasicMaterial({ map: this.texture, ...clear, side: BackSide });
    this.position.set((columns * cell) / 2, lift, (rows * cell) / 2);
    this.renderOrder = -1;
  }

  release(): void {
    this.texture.dispose();
  }
}

export class Regions extends Group {
  readonly labels: Label[] = [];

  constructor(regions: LayoutData["regions"], lift: number, dash: number) {
    super();
    const edges: number[] = [];
    for (const { id, border } of regions) {
      const plan = floats(border);
      const middle = new Vector3();
      for (let at = 0; at < plan.length; at += 2) {
        const next = (at + 2) % plan.length;
        edges.push(plan[at], lift, plan[at + 1], plan[next], lift, plan[next + 1]);
        middle.add(new Vector3(plan[at], lift, plan[at + 1]));
      }
      this.labels.push({ element: h("span", { class: "pin region" }, id), at: middle.divideScalar(plan.length / 2) });
    }
    const material = new LineDashedMaterial({ color: 0x4b5563, dashSize: dash, gapSize: dash, opacity: 0.8, ...clear });
    this.add(new LineSegments(geometryOf(edges), material).computeLineDistances());
  }
}
