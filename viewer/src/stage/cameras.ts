import { type Box3, type Camera, MOUSE, OrthographicCamera, PerspectiveCamera, TOUCH, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

export type ViewName = "Orbit" | "Top" | "Follow";

/** Which axis points at the reader in the top view. A 2D scene lies in the xy plane, and so has z. */
export type UpAxis = "y" | "z";

/** A direction given with y up, turned for a scene whose `up` may be z. */
export function upright(up: UpAxis, x: number, y: number, z: number): Vector3 {
  return (up === "y" ? new Vector3(x, y, z) : new Vector3(x, -z, y)).normalize();
}

const spare = 1.1;

/** The three views of a box: turning about it, from straight above, and from a recorded place. */
export class Cameras {
  readonly follow = new PerspectiveCamera(55);
  private readonly orbit = new PerspectiveCamera(32);
  private readonly top = new OrthographicCamera();
  private readonly orbitControls: OrbitControls;
  private readonly topControls: OrbitControls;
  private readonly orbitDirection: Vector3;
  private view: ViewName = "Orbit";
  private aspect = 1;
  /** Until the reader moves a camera, it keeps the whole box in sight as the window changes. */
  private moved = false;

  constructor(
    canvas: HTMLElement,
    private bounds: Box3,
    private readonly up: UpAxis,
    private readonly changed: () => void,
  ) {
    // Floor plans are read from high up; what has z up is more often a stack, and is read from the side.
    this.orbitDirection = upright(up, 0.36, up === "y" ? 0.98 : 0.32, 0.86);
    this.orbit.up.copy(upright(up, 0, 1, 0));
    this.orbitControls = new OrbitControls(this.orbit, canvas);
    this.top.up.copy(upright(up, 0, 0, -1));
    this.topControls = new OrbitControls(this.top, canvas);
    this.topControls.enableRotate = false;
    this.topControls.mouseButtons.LEFT = MOUSE.PAN;
    this.topControls.touches.ONE = TOUCH.PAN;
    for (const controls of [this.orbitControls, this.topControls]) {
      controls.zoomToCursor = true;
      controls.addEventListener("change", changed);
      controls.addEventListener("start", () => {
        this.moved = true;
      });
    }
  }

  get current(): Camera {
    if (this.view !== "Orbit") return this.view === "Top" ? this.top : this.follow;
    // Depth is most exact when its range hugs what is in sight.
    const reach = this.orbit.position.distanceTo(this.bounds.getCenter(new Vector3())) + this.size * 4;
    this.orbit.near = Math.max(this.orbitControls.getDistance() / 50, reach * 1e-6);
    this.orbit.far = reach;
    this.orbit.updateProjectionMatrix();
    return this.orbit;
  }

  choose(view: ViewName): void {
    this.view = view;
    this.orbitControls.enabled = view === "Orbit";
    this.topControls.enabled = view === "Top";
    this.changed();
  }

  resize(aspect: number): void {
    this.aspect = aspect;
    this.orbit.aspect = this.follow.aspect = aspect;
    this.follow.updateProjectionMatrix();
    this.setTopHeight(this.top.top);
    if (!this.moved) this.fit();
  }

  setBounds(bounds: Box3): void {
    this.bounds = bounds;
    if (!this.moved) this.fit();
  }

  fit(): void {
    this.moved = false;
    const center = this.bounds.getCenter(new Vector3());
    const half = this.bounds.getSize(new Vector3()).multiplyScalar(0.5);

    this.top.position.copy(center).addScaledVector(this.orbit.up, this.size);
    this.top.near = -this.size * 4;
    this.top.far = this.size * 6;
    this.top.zoom = 1;
    this.setTopHeight(Math.max(this.up === "z" ? half.y : half.z, half.x / this.aspect) * spare * 1.06);
    this.topControls.target.copy(center);
    this.topControls.update();

    this.orbit.position.copy(center).addScaledVector(this.orbitDirection, this.orbitDistance(half));
    this.orbitControls.target.copy(center);
    this.orbitControls.update();

    this.follow.near = this.size / 2000;
    this.follow.far = this.size * 4;
    this.follow.updateProjectionMatrix();
    this.changed();
  }

  /** Centres both free views on a point, no further off than shows `radius` around it. */
  closeIn(point: Vector3, radius: number): void {
    this.moved = true;
    const away = this.orbit.position
      .clone()
      .sub(this.orbitControls.target)
      .clampLength(0, radius * 4);
    this.orbit.position.addVectors(point, away);
    this.top.position.add(point).sub(this.topControls.target);
    this.top.zoom = Math.max(this.top.zoom, this.top.top / radius);
    this.top.updateProjectionMatrix();
    for (const controls of [this.orbitControls, this.topControls]) {
      controls.target.copy(point);
      controls.update();
    }
  }

  /** For the keyboard: turns or pans by a step to the right and up, and zooms by a factor. */
  nudge(right: number, up: number, zoom: number, pan: boolean): void {
    if (this.view === "Follow") return;
    this.moved = true;
    const controls = this.view === "Top" ? this.topControls : this.orbitControls;
    if (pan || this.view === "Top") controls.pan(-right * 40, up * 40);
    else {
      controls.rotateLeft(-right * 0.15);
      controls.rotateUp(up * 0.1);
    }
    controls.dollyIn(1 / zoom);
  }

  private get size(): number {
    return this.bounds.getSize(new Vector3()).length();
  }

  private setTopHeight(half: number): void {
    Object.assign(this.top, { top: half, bottom: -half, right: half * this.aspect, left: -half * this.aspect });
    this.top.updateProjectionMatrix();
  }

  /** The least distance from which all eight corners are in sight. */
  private orbitDistance(half: Vector3): number {
    const { orbitDirection } = this;
    const right = this.orbit.up.clone().cross(orbitDirection).normalize();
    const above = orbitDirection.clone().cross(right);
    const slope = Math.tan((this.orbit.fov * Math.PI) / 360);
    let distance = 0;
    for (let bits = 0; bits < 8; bits++) {
      const corner = new Vector3(bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1).multiply(half);
      const across = Math.max(Math.abs(corner.dot(right)) / this.aspect, Math.abs(corner.dot(above)));
      distance = Math.max(distance, corner.dot(orbitDirection) + (across * 1.04) / slope);
    }
    return distance;
  }
}
