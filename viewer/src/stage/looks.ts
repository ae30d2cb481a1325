import { BackSide, DoubleSide, LineBasicMaterial, MeshBasicMaterial, MeshLambertMaterial } from "three";
import type { Look } from "./layer";

// Surfaces are pushed back a little, so that outlines and overlays on them win the depth test.
export const surface = { side: DoubleSide, polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
export const clear = { transparent: true, depthWrite: false };
export const onTop = { ...clear, depthTest: false, side: DoubleSide, forceSinglePass: true };

/** A grey of 0x888888 multiplies the part's colour into a darker edge. */
function edge(opacity: number, color = 0x888888): LineBasicMaterial {
  return new LineBasicMaterial({ color, opacity, ...clear });
}

function flat(opacity: number): Look {
  return { fill: new MeshBasicMaterial({ opacity, ...onTop }), outline: edge(1, 0xcccccc) };
}

function glass(opacity: number): Look {
  const fill = new MeshLambertMaterial({ opacity, ...surface, ...clear, forceSinglePass: true });
  return { fill, outline: edge(0.8, 0xcccccc) };
}

/** Shows through whatever is in front. */
function overlay(opacity: number, order: number): Look {
  const outline = new LineBasicMaterial({ ...clear, depthTest: false });
  return { fill: new MeshBasicMaterial({ opacity, ...onTop }), outline, order };
}

export const looks = {
  solid: { fill: new MeshLambertMaterial(surface), outline: edge(0.7) },
  glass: glass(0.4),
  faint: glass(0.13),
  /** Only the far side of a container is filled, so that what is inside stays clear. */
  wall: {
    fill: new MeshLambertMaterial({ ...surface, ...clear, opacity: 0.14, side: BackSide }),
    outline: edge(0.9, 0xdddddd),
  },
  flat: flat(0.6),
  flatFaint: flat(0.16),
  collider: overlay(0.03, 2),
  scenery: overlay(0.3, 3),
  picked: overlay(0.07, 4),
} satisfies Record<string, Look>;
