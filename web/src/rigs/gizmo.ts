/** The manipulator. It only measures the drag in the world; `key move` turns that into keys. */
import * as THREE from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";
import type { Values } from "../api";
import { setting } from "../settings";
import { addCommand } from "../shell/commands";
import { follow, Signal } from "../signal";
import * as studio from "../studio";
import type { Stage } from "../view/stage";
import { playing } from "../view/time_slider";
import { figure, pointerClaims, stage, takenOverBy } from "../view/viewport";
import { LiveEdit, onLayer, selected, when } from "./editing";
import { channelOf, isHeld, lead, readings } from "./reading";

/** Each with its label and its key. The last three are also the names of channels. */
export const MODES = {
    select: ["Select", "Q"],
    translate: ["Move", "W"],
    rotate: ["Rotate", "E"],
    scale: ["Scale", "R"],
} as const;
type Mode = keyof typeof MODES;

export const mode = new Signal<Mode>("select");
export const usesOwnAxes = setting("gizmo_own_axes", false);

function canHandle(): boolean {
    const node = lead();
    const isFree = channelOf(node, mode.value)?.locked === false && !isHeld(node);
    return isFree && !node?.driven && !playing.value && !takenOverBy.value;
}

function changeBetween(from: THREE.Object3D, to: THREE.Object3D, kind: Mode): Values {
    if (kind === "translate") return { by: to.position.clone().sub(from.position).toArray() };
    if (kind === "scale") return { scale: to.scale.toArray() };
    const { x, y, z, w } = to.quaternion.clone().multiply(from.quaternion.clone().invert());
    const axis = new THREE.Vector3(x, y, z);
    const degrees = THREE.MathUtils.radToDeg(2 * Math.atan(axis.length() / w));
    return { turn: axis.setLength(degrees).toArray() };
}

function createGizmo(on: Stage): void {
    const canvas = on.renderer.domElement;
    const gizmo = new TransformControls(on.camera, canvas);
    const [handle, start, edit] = [new THREE.Object3D(), new THREE.Object3D(), new LiveEdit()];
    let isKeying = false;
    gizmo.size = 0.8;
    gizmo.setColors(0xff6b5e, 0x6fd66f, 0x4da3ff, 0xffe066);
    on.scene.add(handle, gizmo.getHelper());
    on.beforeDraw.push(() => {
        if (gizmo.dragging || isKeying) return;
        const node = figure.value ? studio.selectedNodes(figure.value.clip).at(-1) : undefined;
        if (!figure.value || node === undefined || mode.value === "select" || !canHandle()) return void gizmo.detach();
        const { x, y, width, height } = on.picture();
        figure.value.matrices[node].decompose(handle.position, handle.quaternion, new THREE.Vector3());
        handle.scale.setScalar(1);
        gizmo.camera = on.shot ?? on.camera;
        gizmo.viewport = new THREE.Vector4(x, y, width, height);
        gizmo.mode = mode.value;
        gizmo.space = usesOwnAxes.value ? "local" : "world";
        gizmo.attach(handle);
    });
    gizmo.addEventListener("change", () => on.redraw());
    gizmo.addEventListener("axis-changed", () => {
        on.orbit.enableRotate = gizmo.axis === null;
        canvas.dataset.handle = gizmo.axis ?? "";
    });
    gizmo.addEventListener("mouseDown", () => start.copy(handle));
    gizmo.addEventListener("objectChange", () =>
        edit.show({
            op: "key move",
            node: selected(),
            ...changeBetween(start, handle, gizmo.mode),
            ...when(),
            ...onLayer(),
        }),
    );
    gizmo.addEventListener("mouseUp", async () => {
        isKeying = true;
        await edit.finish();
        isKeying = false;
        on.redraw();
    });
    pointerClaims.push(() => gizmo.axis !== null);
    follow([mode, usesOwnAxes, readings], () => on.redraw());
    addCommand({
        id: "gizmo:cancel",
        label: "Cancel the drag",
        keys: "Escape",
        applies: () => gizmo.dragging,
        run: () => ((gizmo.dragging = false), edit.cancel()),
    });
}

stage.watch((on) => on && createGizmo(on));
for (const [name, [label, keys]] of Object.entries(MODES))
    addCommand({ id: `gizmo:${name}`, label: `Gizmo: ${label}`, keys, run: () => (mode.value = name as Mode) });
addCommand({
    id: "gizmo:axes",
    label: "Gizmo: the node's own axes, or the world's",
    keys: "A",
    run: () => (usesOwnAxes.value = !usesOwnAxes.value),
});
