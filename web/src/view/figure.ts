/** A clip's meshes, bones, controls and cameras as three.js objects. */
import * as THREE from "three";
import { fetchBytes, type Material, type Mesh } from "../api";
import type { Clip } from "../clip";

export interface Showing {
    meshes: boolean;
    bones: boolean;
    controls: boolean;
    collision: boolean;
    cameras: boolean;
    selected: number[];
}

export const SIDE_COLORS = { left: 0x4da3ff, right: 0xff6b5e, middle: 0xd9c35c };
const SELECTED = 0x6dffb0;
const KEPT_ASSETS = 4000;
const FRAMED_VERTICES = 200; // of each skin

const geometries = new Map<string, Promise<THREE.BufferGeometry>>();
const textures = new Map<string, Promise<THREE.Texture | null>>();

function cached<T extends { dispose(): void } | null>(
    cache: Map<string, Promise<T>>,
    key: string,
    load: () => Promise<T>,
): Promise<T> {
    const found = cache.get(key) ?? load();
    cache.delete(key);
    cache.set(key, found);
    found.catch(() => cache.delete(key));
    const [[oldest, asset]] = cache;
    if (cache.size > KEPT_ASSETS && cache.delete(oldest)) void asset.then((each) => each?.dispose());
    return found;
}

async function loadGeometry(state: number, mesh: Mesh): Promise<THREE.BufferGeometry> {
    const bytes = await fetchBytes("mesh", { state, node: mesh.node });
    let offset = 0;
    const next = (width: number): THREE.BufferAttribute => {
        const values = new Float32Array(bytes, offset, width * mesh.vertices);
        offset += values.byteLength;
        return new THREE.BufferAttribute(values, width);
    };
    const geometry = new THREE.BufferGeometry()
        .setAttribute("position", next(3))
        .setAttribute("normal", next(3))
        .setAttribute("uv", next(2));
    if (mesh.skin) geometry.setAttribute("skinIndex", next(4)).setAttribute("skinWeight", next(4));
    if (mesh.morphs) geometry.morphAttributes.position = Array.from({ length: mesh.morphs }, () => next(3));
    geometry.morphTargetsRelative = true;
    geometry.setIndex(new THREE.BufferAttribute(new Uint32Array(bytes, offset, mesh.indices), 1));
    mesh.groups.forEach((group, index) => geometry.addGroup(group.start, group.count, index));
    geometry.computeBoundingBox();
    return geometry;
}

/** Null for a format that the browser cannot read, such as TGA. */
async function loadTexture(state: number, key: string): Promise<THREE.Texture | null> {
    const blob = new Blob([await fetchBytes("texture", { state, texture: key })]);
    const image = await createImageBitmap(blob, { imageOrientation: "flipY" }).catch(() => null);
    const { RepeatWrapping: repeats, SRGBColorSpace: colorSpace } = THREE;
    return (
        image &&
        Object.assign(new THREE.Texture(image), { wrapS: repeats, wrapT: repeats, colorSpace, needsUpdate: true })
    );
}

/** Materials outlive figures, since each new one costs the graphics driver a shader. */
const materials = new Map<string, Promise<THREE.Material>>();

function materialOf(
    state: number,
    material: Material | null,
    role: Mesh["role"],
    ghost: number | null,
): Promise<THREE.Material> {
    return cached(materials, JSON.stringify(role === "collision" ? role : (ghost ?? material)), async () => {
        if (role === "collision")
            return new THREE.MeshBasicMaterial({ color: 0x4dffa6, wireframe: true, transparent: true, opacity: 0.6 });
        if (ghost !== null)
            return new THREE.MeshLambertMaterial({
                color: ghost,
                transparent: true,
                opacity: 0.35,
                polygonOffset: true,
                polygonOffsetFactor: 1,
                polygonOffsetUnits: 4,
            });
        const { color = [0.6, 0.6, 0.6], opacity = 1, roughness = 0.7, texture = null } = material ?? {};
        const map = texture ? await cached(textures, texture, () => loadTexture(state, texture)) : null;
        return new THREE.MeshPhongMaterial({
            color: new THREE.Color().fromArray(color),
            map,
            opacity,
            transparent: opacity < 1,
            shininess: 60 * (1 - roughness),
            side: THREE.DoubleSide,
        });
    });
}

export function readMatrix(rows: ArrayLike<number>, at: number, out: THREE.Matrix4): THREE.Matrix4 {
    for (let column = 0; column < 4; column++)
        for (let row = 0; row < 4; row++)
            out.elements[4 * column + row] = row < 3 ? rows[at + 4 * row + column] : Number(column === 3);
    return out;
}

const BONE = new THREE.OctahedronGeometry(1).translate(0, 0, 1).scale(0.09, 0.09, 0.5);
const BONE_MATERIAL = new THREE.MeshLambertMaterial({
    flatShading: true,
    depthTest: false,
    transparent: true,
    opacity: 0.9,
});
const LINE_MATERIALS = new Map<number, THREE.LineBasicMaterial>();
const FRUSTUM = [
    [0, 0, 0],
    [-1, -1, -1],
    [0, 0, 0],
    [1, -1, -1],
    [0, 0, 0],
    [1, 1, -1],
    [0, 0, 0],
    [-1, 1, -1],
    [-1, -1, -1],
    [1, -1, -1],
    [1, -1, -1],
    [1, 1, -1],
    [1, 1, -1],
    [-1, 1, -1],
    [-1, 1, -1],
    [-1, -1, -1],
].flat();

function lineMaterial(color: number): THREE.LineBasicMaterial {
    if (!LINE_MATERIALS.has(color))
        LINE_MATERIALS.set(color, new THREE.LineBasicMaterial({ color, depthTest: false, transparent: true }));
    return LINE_MATERIALS.get(color)!;
}

function linesOf(points: number[]): THREE.LineSegments {
    return new THREE.LineSegments(
        new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(points, 3)),
    );
}

export class Figure {
    readonly group = new THREE.Group();
    /** Each node's world matrix in the last pose. */
    readonly matrices: THREE.Matrix4[];
    readonly meshes: THREE.Mesh[] = [];
    readonly controls: THREE.LineSegments[];
    /** The nodes at which a drawn bone ends. */
    readonly boneEnds: number[];
    private readonly bones: THREE.InstancedMesh;
    private readonly frusta: THREE.LineSegments[];

    private constructor(
        readonly clip: Clip,
        private readonly ghost: number | null,
    ) {
        const { nodes, controls, cameras } = clip.scene;
        this.matrices = nodes.map(() => new THREE.Matrix4());
        this.boneEnds = [...nodes.keys()].filter(
            (node) => nodes[node].kind !== "plain" && nodes[nodes[node].parent]?.kind === "joint",
        );
        this.bones = new THREE.InstancedMesh(BONE, BONE_MATERIAL, this.boneEnds.length);
        this.controls = controls.map((control) => linesOf(control.lines));
        this.frusta = cameras.map(() => linesOf(FRUSTUM));
        for (const overlay of [this.bones, ...this.controls, ...this.frusta]) this.add(overlay).renderOrder = 2;
    }

    /** A ghost is see-through, in one colour. */
    static async load(clip: Clip, ghost: number | null = null): Promise<Figure> {
        const figure = new Figure(clip, ghost);
        figure.meshes.push(...(await Promise.all(clip.scene.meshes.map((mesh) => figure.loadMesh(mesh)))));
        return figure;
    }

    private add<T extends THREE.Object3D>(object: T): T {
        object.matrixAutoUpdate = object.frustumCulled = false;
        this.group.add(object);
        return object;
    }

    private async loadMesh(mesh: Mesh): Promise<THREE.Mesh> {
        const { state } = this.clip;
        const [geometry, ...looks] = await Promise.all([
            cached(geometries, mesh.key, () => loadGeometry(state, mesh)),
            ...mesh.groups.map((group) => materialOf(state, group.material, mesh.role, this.ghost)),
        ]);
        const object = mesh.skin ? new THREE.SkinnedMesh(geometry, looks) : new THREE.Mesh(geometry, looks);
        if (object instanceof THREE.SkinnedMesh && mesh.skin) {
            const bones = mesh.skin.joints.map((node) =>
                Object.assign(new THREE.Bone(), { matrixWorld: this.matrices[node] }),
            );
            object.bindMode = THREE.DetachedBindMode;
            object.bind(
                new THREE.Skeleton(
                    bones,
                    mesh.skin.inverse_binds.map((rows) => readMatrix(rows, 0, new THREE.Matrix4())),
                ),
                new THREE.Matrix4(),
            );
            object.boundingSphere = new THREE.Sphere(); // or three.js would skin every vertex in script, only to sort
        }
        object.castShadow = this.ghost === null && mesh.role === "body";
        return this.add(object);
    }

    position(node: number): THREE.Vector3 {
        return new THREE.Vector3().setFromMatrixPosition(this.matrices[node]);
    }

    /** A camera's place and aim, without any scale. */
    cameraMatrix(index: number): THREE.Matrix4 {
        const camera = this.clip.scene.cameras[index];
        const turn = new THREE.Matrix4().extractRotation(this.matrices[camera.node]);
        return turn
            .multiply(new THREE.Matrix4().makeRotationFromQuaternion(new THREE.Quaternion().fromArray(camera.aim)))
            .setPosition(this.position(camera.node));
    }

    pose(floats: Float32Array, showing: Showing): void {
        const { nodes, meshes, controls, cameras } = this.clip.scene;
        const shows = (node: number): boolean => floats[12 * nodes.length + node] > 0.5;
        this.matrices.forEach((matrix, node) => readMatrix(floats, 12 * node, matrix));
        meshes.forEach((mesh, index) => {
            const object = this.meshes[index];
            object.visible = mesh.role === "collision" ? showing.collision : showing.meshes && shows(mesh.node);
            if (!mesh.skin) object.matrix.copy(this.matrices[mesh.node]);
            if (mesh.morphs)
                object.morphTargetInfluences = [...floats.subarray(mesh.morph_offset, mesh.morph_offset + mesh.morphs)];
        });
        controls.forEach((control, index) => {
            const object = this.controls[index];
            object.visible = showing.controls && shows(control.node);
            object.matrix.copy(this.matrices[control.node]);
            object.material = lineMaterial(showing.selected.includes(control.node) ? SELECTED : control.color);
        });
        cameras.forEach((camera, index) => {
            const object = this.frusta[index];
            const size = new THREE.Vector3(
                camera.film_width / 2,
                camera.film_height / 2,
                floats[camera.lens_offset],
            ).multiplyScalar(0.01);
            object.visible = showing.cameras;
            object.matrix.copy(this.cameraMatrix(index)).scale(size);
            object.material = lineMaterial(showing.selected.includes(camera.node) ? SELECTED : 0x8a93a6);
        });
        this.poseBones(showing, shows);
        this.group.updateMatrixWorld(true);
    }

    /** A skeleton without a skin always shows, and so does a selected bone. */
    private poseBones(showing: Showing, shows: (node: number) => boolean): void {
        const { nodes, meshes } = this.clip.scene;
        const showsAll = showing.bones || !meshes.some((mesh) => mesh.role === "body");
        const [matrix, color, up] = [new THREE.Matrix4(), new THREE.Color(), new THREE.Vector3(0.01, 1, 0.02)];
        this.boneEnds.forEach((end, index) => {
            const start = nodes[end].parent;
            const [from, to] = [this.position(start), this.position(end)];
            const isSelected = showing.selected.includes(start);
            const length = (showsAll || isSelected) && shows(end) ? from.distanceTo(to) : 0;
            const width = Math.min(length, 0.25);
            this.bones.setMatrixAt(
                index,
                matrix
                    .identity()
                    .lookAt(to, from, up)
                    .scale(new THREE.Vector3(width, width, length))
                    .setPosition(from),
            );
            this.bones.setColorAt(
                index,
                color.set(isSelected ? SELECTED : (this.ghost ?? SIDE_COLORS[nodes[end].side ?? "middle"])),
            );
        });
        this.bones.instanceMatrix.needsUpdate = true;
        if (this.bones.instanceColor) this.bones.instanceColor.needsUpdate = true;
    }

    /** Around those nodes; with none, around the joints and skins, or else the meshes. */
    bounds(chosen: number[]): THREE.Box3 {
        const box = new THREE.Box3();
        for (const node of chosen.length ? chosen : this.boneEnds) box.expandByPoint(this.position(node));
        const isWanted = (mesh: Mesh): boolean =>
            !mesh.skin && (chosen.length ? chosen.includes(mesh.node) : this.boneEnds.length < 3);
        for (const [index, mesh] of this.clip.scene.meshes.entries())
            if (isWanted(mesh))
                box.union(this.meshes[index].geometry.boundingBox!.clone().applyMatrix4(this.matrices[mesh.node]));
        for (const skin of chosen.length ? [] : this.meshes) {
            const count =
                skin instanceof THREE.SkinnedMesh && skin.visible ? skin.geometry.attributes.position.count : 0;
            for (let vertex = 0; vertex < count; vertex += Math.ceil(count / FRAMED_VERTICES))
                box.expandByPoint(skin.getVertexPosition(vertex, new THREE.Vector3()));
        }
        return box;
    }

    dispose(): void {
        this.group.removeFromParent();
        this.bones.dispose();
        for (const lines of [...this.controls, ...this.frusta]) lines.geometry.dispose();
        for (const mesh of this.meshes) if (mesh instanceof THREE.SkinnedMesh) mesh.skeleton.dispose();
    }
}
