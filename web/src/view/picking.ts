/** Finds the node under the pointer: a control, else a bone, else a mesh. */
import * as THREE from "three";
import type { Figure } from "./figure";
import type { Stage } from "./stage";

const CONTROL_REACH = 8;
const BONE_REACH = 16; // pixels

interface Segment {
    node: number;
    ends: THREE.Vector3[];
}

function nearest(stage: Stage, pointer: THREE.Vector2, segments: Segment[], reach: number): number | null {
    const { width, height } = stage.picture();
    const toPixels = new THREE.Vector3(width / 2, height / 2, 0);
    const at = new THREE.Vector3(pointer.x, pointer.y, 0).multiply(toPixels);
    let found: number | null = null;
    for (const { node, ends } of segments) {
        const [from, to] = ends.map((end) => end.project(stage.shot ?? stage.camera));
        if (Math.abs(from.z) > 1 || Math.abs(to.z) > 1) continue;
        const distance = new THREE.Line3(from.multiply(toPixels), to.multiply(toPixels))
            .closestPointToPoint(at, true, new THREE.Vector3())
            .distanceTo(at);
        if (distance < reach) [found, reach] = [node, distance];
    }
    return found;
}

export function nodeAt(stage: Stage, figure: Figure, event: MouseEvent): number | null {
    const { nodes, controls, meshes } = figure.clip.scene;
    const pointer = stage.pointerAt(event);
    const wires = controls.flatMap(({ node, lines }, index) =>
        Array.from({ length: figure.controls[index].visible ? lines.length / 6 : 0 }, (_, line) => ({
            node,
            ends: [0, 3].map((end) =>
                new THREE.Vector3().fromArray(lines, 6 * line + end).applyMatrix4(figure.matrices[node]),
            ),
        })),
    );
    const bones = figure.boneEnds.map((end) => ({
        node: nodes[end].parent,
        ends: [figure.position(nodes[end].parent), figure.position(end)],
    }));
    const found = nearest(stage, pointer, wires, CONTROL_REACH) ?? nearest(stage, pointer, bones, BONE_REACH);
    if (found !== null) return found;
    const ray = new THREE.Raycaster();
    ray.setFromCamera(pointer, stage.shot ?? stage.camera);
    const [hit] = ray.intersectObjects(figure.meshes.filter((mesh, index) => mesh.visible && !meshes[index].skin));
    return hit ? meshes[figure.meshes.indexOf(hit.object as THREE.Mesh)].node : null;
}
