import { Color, Group, InstancedMesh, type Material, type Matrix4 } from "three";
import { formGeometry } from "./forms";

/** Instances of one form that are placed anew for each frame. */
export class Marks extends Group {
  private readonly mesh: InstancedMesh;
  private readonly owners: number[] = [];
  private readonly color = new Color();

  constructor(form: number, capacity: number, material: Material) {
    super();
    this.mesh = new InstancedMesh(formGeometry(form, capacity), material, Math.max(capacity, 1));
    this.mesh.frustumCulled = false;
    this.mesh.userData.owners = this.owners;
    this.mesh.setColorAt(0, this.color);
    this.add(this.mesh);
    this.restart();
  }

  restart(): void {
    this.mesh.count = 0;
    this.mesh.boundingSphere = null;
    this.mesh.instanceMatrix.needsUpdate = true;
    if (this.mesh.instanceColor) this.mesh.instanceColor.needsUpdate = true;
  }

  place(matrix: Matrix4, color: Color, owner = -1): void {
    const index = this.mesh.count++;
    this.mesh.setMatrixAt(index, matrix);
    this.mesh.setColorAt(index, color);
    this.owners[index] = owner;
  }

  setMaterial(material: Material): void {
    this.mesh.material = material;
  }

  castShadows(): this {
    this.mesh.castShadow = true;
    return this;
  }
}
