/** The performer and the frozen poses in the viewport. They stand beside whatever clip is open. */
import * as THREE from "three";
import { Signal } from "../signal";
import { stage } from "../view/viewport";

/** As `sinew freeze` takes them in turn. */
const COLORS = ["#e5484d", "#3db86b", "#3e8bff", "#f5c93a", "#9d62e8", "#f58a2e", "#2fc4d6", "#f277b8"];
const GHOST_OPACITY = 0.4;

type Body = THREE.Mesh<THREE.BufferGeometry, THREE.MeshLambertMaterial>;

export interface Ghost {
    name: string;
    body: Body;
}

export const ghosts = new Signal<Ghost[]>([]);
export const performer = new Signal<Body | null>(null);
let frozenCount = 0;

function add(geometry: THREE.BufferGeometry, look: THREE.MeshLambertMaterialParameters): Body {
    const body = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ ...look, flatShading: true }));
    stage.value?.scene.add(body);
    stage.value?.redraw();
    return body;
}

function remove(body: Body): void {
    body.removeFromParent();
    body.geometry.dispose();
    body.material.dispose();
    stage.value?.redraw();
}

/** Takes the answer of `live_pose`, and tells whether it held a pose. */
export function showPose(bytes: ArrayBuffer): boolean {
    const [points] = new Uint32Array(bytes, 0, 1);
    if (!points) return false;
    const positions = new Float32Array(bytes, 4, 3 * points);
    const geometry = new THREE.BufferGeometry()
        .setAttribute("position", new THREE.BufferAttribute(positions, 3))
        .setIndex(new THREE.BufferAttribute(new Uint32Array(bytes, 4 + positions.byteLength), 1));
    if (performer.value) {
        performer.value.geometry.dispose();
        performer.value.geometry = geometry;
        stage.value?.redraw();
    } else {
        performer.value = Object.assign(add(geometry, { color: 0xd5d9e2 }), { castShadow: true });
        frameAll();
    }
    return true;
}

export function hidePerformer(): void {
    if (performer.value) remove(performer.value);
    performer.value = null;
}

export function frameAll(): void {
    const box = new THREE.Box3();
    for (const body of [performer.value, ...ghosts.value.map((ghost) => ghost.body)])
        if (body) box.expandByObject(body);
    stage.value?.frameBox(box);
}

export function freeze(): void {
    if (!performer.value) return;
    const color = COLORS[frozenCount++ % COLORS.length];
    // The offset lets the colour win where the performer has not moved on yet.
    const look = { color, transparent: true, opacity: GHOST_OPACITY, polygonOffset: true, polygonOffsetUnits: -4 };
    ghosts.value = [
        ...ghosts.value,
        { name: `Pose ${frozenCount}`, body: add(performer.value.geometry.clone(), look) },
    ];
}

export function recolor(ghost: Ghost, color: string): void {
    ghost.body.material.color.set(color);
    stage.value?.redraw();
}

export function discard(...unwanted: Ghost[]): void {
    for (const ghost of unwanted) remove(ghost.body);
    ghosts.value = ghosts.value.filter((ghost) => !unwanted.includes(ghost));
    if (!ghosts.value.length) frozenCount = 0;
}
