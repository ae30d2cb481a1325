import {
  Box3,
  DirectionalLight,
  HemisphereLight,
  type Intersection,
  type Object3D,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Bounds } from "../data";
import { fill, h, icon } from "../ui/dom";
import type { Keys } from "../ui/keys";
import { emptyState, segments } from "../ui/widgets";
import { Cameras, type UpAxis, upright, type ViewName } from "./cameras";
import { ownerOf } from "./layer";

/** Text that stays over a point. Where two would overlap, the earlier one is shown. */
export interface Label {
  element: HTMLElement;
  at: Vector3;
  /** Stands on the point, and is not centred on it. */
  above?: boolean;
}

export interface StageOptions {
  bounds: Bounds;
  views: ViewName[];
  description: string;
  up: UpAxis;
  shadows?: boolean;
  /** Objects in order of preference: the later ones are picked only where the click meets none of the earlier. */
  pickable: Object3D[];
  picked(owner: number | undefined): void;
  viewChanged?(view: ViewName): void;
}

function boxOf(bounds: Bounds): Box3 {
  return new Box3(new Vector3().fromArray(bounds), new Vector3().fromArray(bounds, 3));
}

export function diagonal(bounds: Bounds): number {
  return boxOf(bounds).getSize(new Vector3()).length();
}

/** The canvas with its cameras, light and labels. It draws only when something has changed. */
export class Stage {
  readonly scene = new Scene();
  readonly element: HTMLElement;
  readonly cameras: Cameras;
  private readonly canvas: HTMLCanvasElement;
  private readonly renderer?: WebGLRenderer;
  private readonly sun = new DirectionalLight(0xfff6e8, 1.75);
  private readonly labelLayer = h("div", { class: "labels", "aria-hidden": "true" });
  private labels: Label[] = [];
  private pending = false;

  constructor(
    private readonly options: StageOptions,
    keys: Keys,
  ) {
    this.canvas = h("canvas", { role: "img", "aria-label": options.description });
    this.cameras = new Cameras(this.canvas, boxOf(options.bounds), options.up, () => this.redraw());
    this.cameras.choose(options.views[0]);
    this.element = h("div", { class: "stage" }, this.canvas, this.labelLayer, this.toolbar(keys));

    const context = this.canvas.getContext("webgl2", { antialias: true, alpha: true });
    if (!context) {
      this.cover("This browser has no WebGL 2", "The picture needs it. The side panel and the matrix work without.");
      return;
    }
    this.renderer = new WebGLRenderer({ canvas: this.canvas, context });
    this.renderer.setClearColor(0, 0);
    this.renderer.shadowMap.enabled = this.sun.castShadow = options.shadows ?? false;
    this.sun.shadow.mapSize.set(2048, 2048);
    this.sun.shadow.radius = 2.5;
    const sky = new HemisphereLight(0xf2f6ff, 0xc8c0b4, 1.8);
    sky.position.copy(upright(options.up, 0, 1, 0));
    this.scene.add(sky, this.sun, this.sun.target);
    this.setBounds(options.bounds);
    this.listenForClicks();
    this.canvas.addEventListener("webglcontextrestored", () => this.redraw());
    new ResizeObserver(() => this.resize()).observe(this.element);
  }

  setBounds(bounds: Bounds): void {
    const box = boxOf(bounds);
    const radius = diagonal(bounds) / 2;
    this.sun.position
      .copy(upright(this.options.up, -0.85, 1.2, this.options.shadows ? 0.35 : 0.9))
      .setLength(radius * 2)
      .add(box.getCenter(this.sun.target.position));
    const frustum = { left: -radius, right: radius, top: radius, bottom: -radius, near: radius, far: radius * 3 };
    Object.assign(this.sun.shadow.camera, frustum).updateProjectionMatrix();
    this.sun.shadow.normalBias = radius / 250;
    this.cameras.setBounds(box);
  }

  setLabels(labels: Label[]): void {
    this.labels = labels;
    fill(this.labelLayer, ...labels.map(({ element }) => element));
    this.redraw();
  }

  setVisible(object: Object3D, visible: boolean): void {
    object.visible = visible;
    this.redraw();
  }

  /** Puts a message in place of the picture. */
  cover(title: string, text: string): void {
    this.element.append(h("div", { class: "cover" }, emptyState(title, text)));
  }

  redraw(): void {
    if (this.pending) return;
    this.pending = true;
    requestAnimationFrame(() => {
      this.pending = false;
      if (this.element.clientWidth === 0) return;
      this.renderer?.render(this.scene, this.cameras.current);
      this.placeLabels();
    });
  }

  private toolbar(keys: Keys): HTMLElement {
    const { views } = this.options;
    const choose = segments("View", views, (view) => {
      this.cameras.choose(view);
      this.options.viewChanged?.(view);
    });
    const fit = (): void => this.cameras.fit();
    const digits = views.map((_, index) => String(index + 1));
    const press = (key: string): void => (choose.children[Number(key) - 1] as HTMLElement).click();
    if (views.length > 1) keys.add(digits, views.join(", "), press);
    keys.add(["W", "A", "S", "D"], views.includes("Orbit") ? "Turn; with Shift, pan" : "Pan", (key, { shiftKey }) => {
      this.cameras.nudge(
        Number(key === "D") - Number(key === "A"),
        Number(key === "W") - Number(key === "S"),
        1,
        shiftKey,
      );
    });
    keys.add(["+", "-"], "Zoom", (key) => this.cameras.nudge(0, 0, key === "+" ? 1.25 : 0.8, false));
    keys.add(["F"], "Fit everything", fit);
    const fitButton = h(
      "button",
      { "aria-label": "Fit everything", title: "Fit everything", onclick: fit },
      icon("fit"),
    );
    return h("div", { class: "toolbar" }, views.length > 1 && choose, h("div", { class: "segments" }, fitButton));
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width === 0 || height === 0) return;
    this.renderer?.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.cameras.resize(width / height);
    this.redraw();
  }

  private listenForClicks(): void {
    const pressed = new Vector2();
    this.canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => pressed.set(offsetX, offsetY));
    this.canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const dragged = pressed.distanceTo(new Vector2(offsetX, offsetY)) > 5;
      if (dragged) return;
      const hit = this.hitAt(offsetX, offsetY);
      this.options.picked(hit && ownerOf(hit));
    });
  }

  private hitAt(x: number, y: number): Intersection | undefined {
    const ray = new Raycaster();
    const spot = new Vector2((2 * x) / this.canvas.clientWidth - 1, 1 - (2 * y) / this.canvas.clientHeight);
    ray.setFromCamera(spot, this.cameras.current);
    for (const root of this.options.pickable) {
      const owned: Object3D[] = [];
      root.traverseVisible((object) => {
        if (object.userData.owners || object.userData.owner !== undefined) owned.push(object);
      });
      const [nearest] = ray.intersectObjects(owned, false);
      if (nearest) return nearest;
    }
    return undefined;
  }

  private placeLabels(): void {
    const camera = this.cameras.current;
    const { clientWidth, clientHeight } = this.element;
    const taken: DOMRect[] = [];
    const sizes = this.labels.map(({ element }) => [element.offsetWidth, element.offsetHeight]);
    for (const [index, { element, at, above }] of this.labels.entries()) {
      const { x, y, z } = at.clone().project(camera);
      const [width, height] = sizes[index];
      const box = new DOMRect(
        ((1 + x) * clientWidth - width) / 2,
        ((1 - y) * clientHeight) / 2 - (above ? height + 6 : height / 2),
        width,
        height,
      );
      const free = taken.every(
        (b) => b.right < box.left || b.left > box.right || b.bottom < box.top || b.top > box.bottom,
      );
      const shown = free && Math.abs(z) < 1;
      if (shown) taken.push(box);
      element.style.visibility = shown ? "visible" : "hidden";
      element.style.translate = `${Math.round(box.x)}px ${Math.round(box.y)}px`;
    }
  }
}
