// Draws any number of parts in a few calls: an instanced mesh for each form, and one merged mesh for the rest.

import {
  BufferAttribute,
  type BufferGeometry,
  Color,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  type Intersection,
  type LineBasicMaterial,
  LineSegments,
  type Material,
  Matrix4,
  Mesh,
  type Object3D,
  Vector3,
} from "three";
import { Form, formEdges, geometryOf } from "./forms";
import type { Parts } from "./parts";

export interface Look {
  fill: Material;
  /** Outlines are left out where there are very many parts. */
  outline?: LineBasicMaterial;
  shadows?: boolean;
  /** Later ones are drawn over earlier ones, where their material does not test depth. */
  order?: number;
}

interface Batch {
  matrices: number[];
  owners: number[];
}

const mostOutlined = 20_000;
const mostOutlinedCorners = 150_000;
const fewestInstanced = 8;

/** Points in the world's frame, each with a colour. */
class Baked {
  private readonly positions: number[] = [];
  private readonly colors: number[] = [];

  add(points: ArrayLike<number>, matrix: Matrix4, color: Color): void {
    const point = new Vector3();
    for (let at = 0; at < points.length; at += 3) {
      point.fromArray(points, at).applyMatrix4(matrix);
      this.positions.push(point.x, point.y, point.z);
      this.colors.push(color.r, color.g, color.b);
    }
  }

  geometry(): BufferGeometry {
    return geometryOf(this.positions).setAttribute("color", new BufferAttribute(new Float32Array(this.colors), 3));
  }
}

const parsedColors = new Map<string, Color>();

export function parsed(css: string): Color {
  const color = parsedColors.get(css) ?? new Color(css);
  parsedColors.set(css, color);
  return color;
}

/** The parts of the owners to which `colorOf` gives a colour. */
export function makeLayer(parts: Parts, look: Look, colorOf: (owner: number) => string | undefined): Group {
  const batches = new Map<number, Batch>();
  parts.visit(
    (owner) => colorOf(owner) !== undefined,
    (form, matrix, owner) => {
      const batch = batches.get(form) ?? { matrices: [], owners: [] };
      batches.set(form, batch);
      batch.matrices.push(...matrix.elements);
      batch.owners.push(owner);
    },
  );

  const group = new Group();
  const [merged, outlines] = [new Baked(), new Baked()];
  const faceOwners: number[] = [];
  const total = [...batches.values()].reduce((sum, { owners }) => sum + owners.length, 0);
  const matrix = new Matrix4();
  const color = (owner: number): Color => parsed(colorOf(owner) ?? "");

  for (const [form, batch] of batches) {
    const bake = (into: Baked, points: ArrayLike<number>): void => {
      for (const [index, owner] of batch.owners.entries()) {
        into.add(points, matrix.fromArray(batch.matrices, index * 16), color(owner));
      }
    };
    if (form < Form.firstMesh || batch.owners.length >= fewestInstanced) {
      group.add(instanced(parts.geometry(form, total), look.fill, batch, color));
    } else {
      const triangles = parts.triangles(form);
      bake(merged, triangles);
      for (const owner of batch.owners) for (let at = 0; at < triangles.length; at += 9) faceOwners.push(owner);
    }
    if (look.outline && total <= mostOutlined) {
      const geometry = parts.geometry(form, total);
      if (geometry.getAttribute("position").count <= mostOutlinedCorners) bake(outlines, formEdges(form, geometry));
    }
  }

  if (faceOwners.length > 0) {
    const mesh = new Mesh(merged.geometry(), withVertexColors(look.fill));
    mesh.geometry.computeVertexNormals();
    mesh.userData.owners = faceOwners;
    group.add(mesh);
  }
  for (const mesh of group.children) mesh.castShadow = mesh.receiveShadow = look.shadows ?? false;
  if (look.outline) group.add(new LineSegments(outlines.geometry(), withVertexColors(look.outline)));
  for (const child of group.children) child.renderOrder = look.order ?? 0;
  return group;
}

function instanced(geometry: BufferGeometry, fill: Material, batch: Batch, color: (owner: number) => Color): Mesh {
  const mesh = new InstancedMesh(geometry, fill, batch.owners.length);
  mesh.instanceMatrix.array.set(batch.matrices);
  mesh.instanceColor = new InstancedBufferAttribute(new Float32Array(batch.owners.length * 3), 3);
  for (const [index, owner] of batch.owners.entries()) mesh.setColorAt(index, color(owner));
  mesh.userData.owners = batch.owners;
  return mesh;
}

const coloredTwins = new WeakMap<Material, Material>();

function withVertexColors(material: Material): Material {
  const twin = coloredTwins.get(material) ?? Object.assign(material.clone(), { vertexColors: true });
  coloredTwins.set(material, twin);
  return twin;
}

/** The owner of what a ray hit: `userData.owners` has one for each instance or face, or `userData.owner` for all. */
export function ownerOf({ object, instanceId, faceIndex }: Intersection): number | undefined {
  return object.userData.owner ?? object.userData.owners?.[instanceId ?? faceIndex ?? -1];
}

/** Gives a group new children, and frees the GPU's copies of the old ones. */
export function replace(group: Object3D, ...children: Object3D[]): void {
  group.traverse((object) => {
    if (object instanceof InstancedMesh) object.dispose();
    (object as Partial<Mesh>).geometry?.dispose();
  });
  group.clear();
  for (const child of children) group.add(child);
}
