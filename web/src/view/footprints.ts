/** A mark on the ground for each footstep event of a take. */
import * as THREE from "three";
import type { Clip } from "../clip";
import { SIDE_COLORS } from "./figure";

const MARK = new THREE.RingGeometry(0.035, 0.07, 20).rotateX(-Math.PI / 2);
const MATERIAL = new THREE.MeshBasicMaterial({ transparent: true, opacity: 0.8, depthWrite: false });
const ABOVE_FLOOR = 0.003;

export function eventColor(name: string): number {
    return SIDE_COLORS[/^left/i.test(name) ? "left" : /^right/i.test(name) ? "right" : "middle"];
}

/** An ankle is above the ground, so each mark is lowered by the height of the lowest step. */
export function footprintsOf(clip: Clip): THREE.InstancedMesh {
    const steps = (clip.take?.events ?? []).flatMap((event) => {
        const pose = event.node >= 0 && /footstep$/i.test(event.name) ? clip.pose(event.frame) : null;
        return pose ? [{ event, place: [3, 7, 11].map((at) => pose[12 * event.node + at]) }] : [];
    });
    const lowest = steps.reduce((least, step) => Math.min(least, step.place[1]), Infinity);
    const marks = new THREE.InstancedMesh(MARK, MATERIAL, steps.length);
    steps.forEach(({ event, place: [x, y, z] }, index) => {
        marks.setMatrixAt(
            index,
            new THREE.Matrix4().setPosition(x, (y - lowest < 0.1 ? 0 : y - lowest) + ABOVE_FLOOR, z),
        );
        marks.setColorAt(index, new THREE.Color(eventColor(event.name)));
    });
    return marks;
}
