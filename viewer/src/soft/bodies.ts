import { BufferAttribute, BufferGeometry, Group, Mesh, MeshBasicMaterial, MeshLambertMaterial, Vector3 } from "three";
import { floats, type SoftData, words } from "../data";
import { Form } from "../stage/forms";
import { parsed } from "../stage/layer";
import { clear, looks, surface } from "../stage/looks";
import { Marks } from "../stage/marks";
import { around, between } from "../stage/parts";
import { ink } from "../ui/palette";

export const kinds = ["ball", "filament", "membrane", "boundary"] as const;

const sheet = new MeshLambertMaterial({ ...surface, ...clear, opacity: 0.33, vertexColors: true, flatShading: true });
const net = new MeshBasicMaterial({ ...clear, opacity: 0.45, vertexColors: true, wireframe: true, color: 0xbbbbbb });

/** Balls, filaments, membranes and bonds, at one frame's positions. */
export class Bodies {
  readonly strands = new Group();
  readonly membranes = new Group();
  readonly bonds: Marks;
  private readonly objects: Uint32Array;
  private readonly radii: Float32Array;
  private readonly triangles: Uint32Array;
  private readonly frames: Float32Array;
  private readonly bondRows: Uint32Array;
  private readonly bondAlong: Float32Array;
  private readonly balls: Marks;
  private readonly joints: Marks;
  private readonly segments: Marks;
  private readonly skin = new BufferGeometry();
  private readonly faceOwners: number[] = [];
  private positions: Float32Array;

  constructor(
    private readonly data: SoftData,
    private readonly thinnest: number,
  ) {
    this.objects = words(data.objects);
    this.radii = floats(data.radii);
    this.triangles = words(data.triangles);
    this.frames = floats(data.positions);
    this.bondRows = words(data.bondRows);
    this.bondAlong = floats(data.bondAlong);
    this.positions = this.frames;

    const rowsOf = (kind: string): number =>
      this.radii.reduce((sum, _, object) => sum + (this.kind(object) === kind ? this.objects[object * 3 + 2] : 0), 0);
    this.balls = new Marks(Form.sphere, rowsOf("ball"), looks.solid.fill);
    this.joints = new Marks(Form.sphere, rowsOf("filament"), looks.solid.fill);
    this.segments = new Marks(Form.tube, rowsOf("filament"), looks.solid.fill);
    this.bonds = new Marks(Form.tube, this.bondAlong.length / 2, looks.solid.fill);
    this.strands.add(this.balls, this.joints, this.segments);

    for (const name of ["position", "color"]) {
      this.skin.setAttribute(name, new BufferAttribute(new Float32Array((this.triangles.length / 4) * 9), 3));
    }
    const faces = new Mesh(this.skin, sheet);
    faces.userData.owners = this.faceOwners;
    if (this.triangles.length > 0) this.membranes.add(faces, new Mesh(this.skin, net));
  }

  get count(): number {
    return this.radii.length;
  }

  get hasBonds(): boolean {
    return this.bondAlong.length > 0;
  }

  kind(object: number): (typeof kinds)[number] {
    return kinds[this.objects[object * 3]];
  }

  seeThroughBalls(on: boolean): void {
    this.balls.setMaterial(on ? looks.glass.fill : looks.solid.fill);
  }

  /** A point of the object to hang its name on; a boundary has none. */
  anchor(object: number): Vector3 | undefined {
    const [first, count] = this.objects.subarray(object * 3 + 1, object * 3 + 3);
    return count > 0 ? this.row(first + (count >> 1)).add(new Vector3(0, 0, this.radii[object])) : undefined;
  }

  /** Objects to which `colorOf` gives no colour are left out. */
  show(frame: number, colorOf: (object: number) => string | undefined): void {
    this.positions = this.frames.subarray(frame * this.data.rows * 3);
    for (const marks of [this.balls, this.joints, this.segments]) marks.restart();
    for (let object = 0; object < this.count; object++) {
      const css = colorOf(object);
      if (css !== undefined && this.kind(object) !== "membrane") this.placeStrand(object, css);
    }
    this.placeTriangles(colorOf);
    this.bonds.restart();
    const color = parsed(ink());
    for (let end = 0; end < this.bondAlong.length; end += 2) {
      this.bonds.place(between(this.bondEnd(end), this.bondEnd(end + 1), this.thinnest), color);
    }
  }

  private row(index: number): Vector3 {
    return new Vector3().fromArray(this.positions, index * 3);
  }

  private placeStrand(object: number, css: string): void {
    const [first, count] = this.objects.subarray(object * 3 + 1, object * 3 + 3);
    const radius = this.radii[object] || this.thinnest;
    const ends = this.kind(object) === "ball" ? this.balls : this.joints;
    for (let row = first; row < first + count; row++) {
      ends.place(around(this.row(row), radius), parsed(css), object);
      if (row > first) this.segments.place(between(this.row(row - 1), this.row(row), radius), parsed(css), object);
    }
  }

  private placeTriangles(colorOf: (object: number) => string | undefined): void {
    const { position, color } = this.skin.attributes;
    let corner = 0;
    for (let at = 0; at < this.triangles.length; at += 4) {
      const css = colorOf(this.triangles[at + 3]);
      if (css === undefined) continue;
      this.faceOwners[corner / 3] = this.triangles[at + 3];
      for (const row of this.triangles.subarray(at, at + 3)) {
        this.row(row).toArray(position.array, corner * 3);
        parsed(css).toArray(color.array, corner++ * 3);
      }
    }
    this.skin.setDrawRange(0, corner);
    this.skin.boundingSphere = null;
    position.needsUpdate = color.needsUpdate = true;
  }

  private bondEnd(end: number): Vector3 {
    const [first, count] = this.bondRows.subarray(end * 2, end * 2 + 2);
    if (this.bondAlong[end] >= 0) return this.row(first).lerp(this.row(first + 1), this.bondAlong[end]);
    const sum = new Vector3();
    for (let row = first; row < first + count; row++) sum.add(this.row(row));
    return sum.divideScalar(count);
  }
}
