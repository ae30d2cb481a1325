import { Box3, Group, Vector3 } from "three";
import type { SceneData } from "../data";
import type { Answers } from "../rules/answers";
import { Inspector } from "../rules/inspector";
import { classColor, classLegend } from "../rules/legend";
import { makeLayer, replace } from "../stage/layer";
import { looks } from "../stage/looks";
import { Parts } from "../stage/parts";
import { diagonal, Stage } from "../stage/stage";
import { h } from "../ui/dom";
import { measure } from "../ui/format";
import { Keys, type Tab } from "../ui/keys";
import { ink } from "../ui/palette";
import { hint, LongList, section, swatch, toggle } from "../ui/widgets";
import { Contacts, drawContacts } from "./contacts";

/** Past this many, arrows would hide the colliders, so they start switched off. */
const mostContactsShown = 2000;

/** A 2D or 3D scene: colliders coloured by class, and their contacts. */
export class SceneTab implements Tab {
  readonly element: HTMLElement;
  readonly keys = new Keys();
  private readonly stage: Stage;
  private readonly inspector: Inspector;
  private readonly parts: Parts;
  private readonly contacts: Contacts;
  private readonly hidden = new Set<number>();
  private readonly solids = new Group();
  private readonly faint = new Group();
  private readonly arrows = new Group();
  private readonly picked = new Group();
  private readonly arrowLength: number;
  private seeThrough = false;
  private showsContacts: boolean;

  constructor(
    private readonly data: SceneData,
    private readonly answers: Answers,
  ) {
    const flat = data.dimensions === 2;
    const size = diagonal(data.bounds);
    this.arrowLength = Math.min(size / 24, data.grain * 0.4);
    this.parts = new Parts(data.parts, Math.min(size / 400, data.grain / 30));
    this.contacts = new Contacts(data);
    this.showsContacts = this.contacts.count <= mostContactsShown;
    this.stage = new Stage(
      {
        bounds: data.bounds,
        up: flat ? "z" : "y",
        views: flat ? ["Top"] : ["Orbit", "Top"],
        description: "The colliders, coloured by class, with their contacts",
        pickable: [this.solids, this.faint],
        picked: (entry) => this.inspector.pick(entry),
      },
      this.keys,
    );
    this.stage.scene.add(this.faint, this.solids, this.arrows, this.picked);
    this.inspector = new Inspector(answers, this.keys, {
      noun: "collider",
      changed: (entries) => this.highlight(entries),
      aboutPair: (a, b) => this.contacts.describe(a, b, answers.names),
    });
    if (this.parts.count === 0) {
      const text =
        answers.names.length > 0
          ? "No collider has a shape. The matrix shows who would meet whom."
          : "This scene has no colliders.";
      this.stage.cover("Nothing to draw", text);
    }

    const legend = classLegend(answers, this.hidden, () => this.draw());
    const side = h("aside", {}, this.inspector.element, this.switches(flat), legend, this.contactList());
    this.element = h("div", { class: "tab" }, h("div", { class: "main" }, this.stage.element), side);
    this.draw();
  }

  private switches(flat: boolean): HTMLElement {
    const contacts = toggle("Contact points and normals", this.showsContacts, (on) => {
      this.showsContacts = on;
      this.drawArrows();
    });
    const seeThrough = toggle("See through colliders", false, (on) => {
      this.seeThrough = on;
      this.draw();
    });
    this.keys.add(["N"], "Contact points and normals", () => contacts.click());
    if (!flat) this.keys.add(["X"], "See through colliders", () => seeThrough.click());
    return section("Show", contacts, !flat && seeThrough);
  }

  private contactList(): HTMLElement {
    const { names } = this.answers;
    const list = new LongList((index) => {
      const { a, b, response, distance, pointA } = this.contacts.at(index);
      const choose = (): void => {
        this.inspector.set([a, b]);
        this.inspector.element.scrollIntoView({ block: "nearest" });
        if (Number.isFinite(distance)) this.stage.cameras.closeIn(pointA, this.data.grain * 4);
      };
      const pair = h("span", { class: "cut" }, h("bdi", {}, names[a]), " · ", h("bdi", {}, names[b]));
      const depth = h("span", { class: "count" }, Number.isFinite(distance) ? measure(distance) : "−∞");
      const sides = [a, b].map((entry) => swatch(classColor(this.answers, this.answers.classOf[entry]), "half"));
      const title = `${names[a]} and ${names[b]}: ${response}`;
      return h("button", { onclick: choose, title }, h("span", { class: "sides" }, ...sides), pair, depth);
    });
    list.reset(this.contacts.count);
    const title = this.data.margin > 0 ? `Contacts within ${measure(this.data.margin)}` : "Contacts";
    return section(
      title,
      this.contacts.count > 0 ? list.element : hint("No two colliders that may meet are touching."),
    );
  }

  private isShown(entry: number): boolean {
    return !this.hidden.has(this.answers.classOf[entry]);
  }

  private draw(): void {
    const { classOf, rules } = this.answers;
    const halfspaces = new Set(this.data.halfspaces);
    const colorWhere = (faint: boolean) => (entry: number) => {
      const { sensor, enabled } = rules.classes[classOf[entry]];
      const isFaint = sensor || !enabled || halfspaces.has(entry);
      return isFaint === faint && this.isShown(entry) ? classColor(this.answers, classOf[entry]) : undefined;
    };
    const flat = this.data.dimensions === 2;
    const solid = flat ? looks.flat : this.seeThrough ? looks.glass : looks.solid;
    replace(this.solids, makeLayer(this.parts, solid, colorWhere(false)));
    replace(this.faint, makeLayer(this.parts, flat ? looks.flatFaint : looks.faint, colorWhere(true)));
    this.drawArrows();
  }

  private drawArrows(): void {
    const shown = this.contacts.where((a, b) => this.showsContacts && this.isShown(a) && this.isShown(b));
    replace(this.arrows, drawContacts(shown, this.arrowLength));
    this.stage.redraw();
  }

  private highlight(entries: number[]): void {
    const layers = entries.map((entry) =>
      makeLayer(this.parts, looks.picked, (owner) => (owner === entry ? ink() : undefined)),
    );
    const contact = entries.length === 2 ? this.contacts.of(entries[0], entries[1]) : undefined;
    replace(this.picked, ...layers, drawContacts(contact ? [contact] : [], this.arrowLength));
    const labels = layers.flatMap((layer, slot) => {
      const box = new Box3().setFromObject(layer);
      const element = h("span", { class: "pin picked" }, this.answers.names[entries[slot]]);
      return box.isEmpty() ? [] : [{ element, at: box.getCenter(new Vector3()).setY(box.max.y), above: true }];
    });
    this.stage.setLabels(labels);
  }
}
