import { Group } from "three";
import type { SoftData } from "../data";
import type { Answers } from "../rules/answers";
import { Inspector } from "../rules/inspector";
import { classColor, classLegend } from "../rules/legend";
import { makeLayer, replace } from "../stage/layer";
import { looks } from "../stage/looks";
import { Parts } from "../stage/parts";
import { diagonal, Stage } from "../stage/stage";
import { type Child, drawing, h } from "../ui/dom";
import { measure, whole } from "../ui/format";
import { Keys, type Tab } from "../ui/keys";
import { ink } from "../ui/palette";
import { Transport } from "../ui/transport";
import { facts, hint, section, toggle } from "../ui/widgets";
import { Bodies, kinds } from "./bodies";

const plurals = { ball: "Balls", filament: "Filaments", membrane: "Membranes", boundary: "Boundaries" };

/** The energy over the frames, as an area to put behind the scrubber. */
function energyCurve(energies: (number | null)[]): SVGElement {
  const known = energies.filter((energy) => energy !== null);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const points = energies.map((energy, frame) => `${frame} ${1 - ((energy ?? most) - least) / (most - least || 1)}`);
  const last = Math.max(1, energies.length - 1);
  const curve = drawing(`M0 1L${points.join("L")}V1z`, `0 0 ${last} 1`, "curve");
  curve.setAttribute("preserveAspectRatio", "none");
  return curve;
}

/** A soft scene, and the playback of its run. */
export class SoftTab implements Tab {
  readonly element: HTMLElement;
  readonly keys = new Keys();
  private readonly stage: Stage;
  private readonly inspector: Inspector;
  private readonly transport: Transport;
  private readonly bodies: Bodies;
  private readonly boundaryParts: Parts;
  private readonly boundaries = new Group();
  private readonly hidden = new Set<number>();
  private picks: number[] = [];

  constructor(
    private readonly data: SoftData,
    private readonly answers: Answers,
  ) {
    const thinnest = diagonal(data.bounds) / 700;
    this.bodies = new Bodies(data, thinnest);
    this.boundaryParts = new Parts(data.boundaries, thinnest);
    const { strands, membranes, bonds } = this.bodies;
    const frames = data.steps.length;
    const playback = { frames, framesPerSecond: Math.max(4, frames / 8), backdrop: energyCurve(data.energies) };
    this.transport = new Transport({ ...playback, show: (frame) => this.show(frame) }, this.keys);
    this.stage = new Stage(
      {
        bounds: data.bounds,
        up: "z",
        views: ["Orbit", "Top"],
        description: "The balls, filaments, membranes and boundaries, coloured by class",
        pickable: [strands, membranes, this.boundaries],
        picked: (object) => this.inspector.pick(object),
      },
      this.keys,
    );
    this.stage.scene.add(strands, membranes, bonds, this.boundaries);
    this.inspector = new Inspector(answers, this.keys, {
      noun: "object",
      changed: (objects) => {
        this.picks = objects;
        this.draw();
      },
    });
    if (this.bodies.count === 0) this.stage.cover("Nothing to draw", "This soft scene has no objects.");

    const legend = classLegend(answers, this.hidden, () => this.draw());
    const side = h("aside", {}, this.inspector.element, this.switches(), legend, this.contents());
    const main = h("div", { class: "main" }, this.stage.element, this.transport.element);
    this.element = h("div", { class: "tab" }, main, side);
    this.draw();
  }

  private switches(): HTMLElement {
    const layers: [string, Group, boolean][] = [
      ["Boundaries", this.boundaries, this.boundaryParts.count > 0],
      ["Membranes", this.bodies.membranes, this.bodies.membranes.children.length > 0],
      ["Bonds", this.bodies.bonds, this.bodies.hasBonds],
    ];
    const switches = layers
      .filter(([, , present]) => present)
      .map(([name, layer]) => toggle(name, true, (on) => this.stage.setVisible(layer, on)));
    const seeThrough = toggle("See through balls", false, (on) => {
      this.bodies.seeThroughBalls(on);
      this.stage.redraw();
    });
    this.keys.add(["X"], "See through balls", () => seeThrough.click());
    return section("Show", ...switches, seeThrough);
  }

  private contents(): HTMLElement {
    const all = Array.from({ length: this.bodies.count }, (_, object) => this.bodies.kind(object));
    const rows = kinds.map((kind): [string, Child] => {
      const count = all.filter((other) => other === kind).length;
      return [plurals[kind], count > 0 && whole(count)];
    });
    return section("Contents", facts(rows), this.data.outcome && hint(this.data.outcome));
  }

  private colorOf(object: number): string | undefined {
    const classIndex = this.answers.classOf[object];
    if (this.picks.includes(object)) return ink();
    return this.hidden.has(classIndex) ? undefined : classColor(this.answers, classIndex);
  }

  private draw(): void {
    replace(
      this.boundaries,
      makeLayer(this.boundaryParts, looks.wall, (object) => this.colorOf(object)),
    );
    this.transport.show();
  }

  private show(frame: number): Child[] {
    this.bodies.show(frame, (object) => this.colorOf(object));
    const labels = this.picks.flatMap((object) => {
      const at = this.bodies.anchor(object);
      return at ? [{ element: h("span", { class: "pin picked" }, this.answers.names[object]), at, above: true }] : [];
    });
    this.stage.setLabels(labels);
    const energy = this.data.energies[frame];
    return [h("b", {}, `step ${whole(this.data.steps[frame])}`), energy !== null && ` energy ${measure(energy)}`];
  }
}
