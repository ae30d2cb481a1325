import { Group, MeshBasicMaterial, Vector3 } from "three";
import { floats, type SceneData, words } from "../data";
import { type Response, responses } from "../rules/answers";
import { Form } from "../stage/forms";
import { parsed } from "../stage/layer";
import { onTop } from "../stage/looks";
import { Marks } from "../stage/marks";
import { around, between } from "../stage/parts";
import { measure, vector } from "../ui/format";
import { ink } from "../ui/palette";
import { facts, hint } from "../ui/widgets";

export interface Contact {
  a: number;
  b: number;
  response: Response;
  pointA: Vector3;
  pointB: Vector3;
  normal: Vector3;
  /** Minus infinity for halfspaces that are not opposed, which have no points. */
  distance: number;
}

const material = new MeshBasicMaterial(onTop);

export class Contacts {
  readonly count: number;
  private readonly pairs: Uint32Array;
  private readonly numbers: Float32Array;

  constructor(private readonly scene: SceneData) {
    this.pairs = words(scene.contactPairs);
    this.numbers = floats(scene.contacts);
    this.count = this.pairs.length / 3;
  }

  at(index: number): Contact {
    const [a, b, response] = this.pairs.subarray(index * 3, index * 3 + 3);
    const pointA = new Vector3().fromArray(this.numbers, index * 7);
    const normal = new Vector3().fromArray(this.numbers, index * 7 + 3);
    const distance = this.numbers[index * 7 + 6];
    const pointB = pointA.clone().addScaledVector(normal, distance);
    return { a, b, response: responses[response], pointA, pointB, normal, distance };
  }

  where(wanted: (a: number, b: number) => boolean): Contact[] {
    const found: Contact[] = [];
    for (let index = 0; index < this.count; index++) {
      if (wanted(this.pairs[index * 3], this.pairs[index * 3 + 1])) found.push(this.at(index));
    }
    return found;
  }

  of(first: number, second: number): Contact | undefined {
    return this.where((a, b) => a === Math.min(first, second) && b === Math.max(first, second))[0];
  }

  /** The numbers of a pair's contact, or that there is none. */
  describe(first: number, second: number, names: string[]): HTMLElement {
    const contact = this.of(first, second);
    if (!contact) {
      const all = this.count === this.scene.contactCount;
      return hint(all ? "No contact between them is reported." : "They are not among the contacts on this page.");
    }
    if (!Number.isFinite(contact.distance)) return hint("These halfspaces overlap without end.");
    const { dimensions, origin } = this.scene;
    // Digits are counted from the scene's own size, so that a far origin hides none.
    const digits = Math.min(20, Math.max(0, 3 - Math.floor(Math.log10(this.scene.grain))));
    const place = (point: Vector3): string =>
      `(${origin.map((shift, axis) => Number((shift + point.getComponent(axis)).toFixed(digits))).join(", ")})`;
    return facts([
      ["Distance", measure(contact.distance)],
      ["Normal", vector(contact.normal.toArray().slice(0, dimensions))],
      [`On ${names[contact.a]}`, place(contact.pointA)],
      [`On ${names[contact.b]}`, place(contact.pointB)],
    ]);
  }
}

/** A dot on each surface, and an arrow of `length` along the normal. They show through the colliders. */
export function drawContacts(all: Contact[], length: number): Group {
  const contacts = all.filter(({ distance }) => Number.isFinite(distance));
  const dots = new Marks(Form.sphere, contacts.length * 2, material);
  const shafts = new Marks(Form.tube, contacts.length, material);
  const heads = new Marks(Form.cone, contacts.length, material);
  const color = parsed(ink());
  for (const { pointA, pointB, normal, distance } of contacts) {
    const [from, to] = distance < 0 ? [pointB, pointA] : [pointA, pointB];
    const neck = to.clone().addScaledVector(normal, length * 0.7);
    dots.place(around(pointA, length * 0.085), color);
    dots.place(around(pointB, length * 0.085), color);
    shafts.place(between(from, neck, length * 0.025), color);
    heads.place(between(neck, to.clone().addScaledVector(normal, length), length * 0.11), color);
  }
  for (const marks of [dots, shafts, heads]) marks.renderOrder = 5;
  return new Group().add(dots, shafts, heads);
}
