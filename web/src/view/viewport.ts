/** Shows the current clip, or a tool's preview of it with the clip as a ghost. */
import * as THREE from "three";
import { drag, emptyState, h } from "../dom";
import { setting } from "../settings";
import { addCommand, commandButton } from "../shell/commands";
import { coalesced, follow, Signal } from "../signal";
import * as studio from "../studio";
import { Figure, type Showing } from "./figure";
import { footprintsOf } from "./footprints";
import { nodeAt } from "./picking";
import { Stage } from "./stage";

const BEFORE_COLOR = 0xff9d45;
const CLICK_PIXELS = 4;

/** Each with its label, its key and whether it is usually on. */
const SWITCHES = {
    meshes: ["Mesh", "1", true],
    bones: ["Skeleton", "2", false],
    controls: ["Controls", "3", true],
    collision: ["Collision", "4", false],
    footprints: ["Footprints", "5", true],
    before: ["Before", "B", true],
    follow: ["Follow", "G", true],
    shot: ["Shot camera", "C", false],
} as const;

export const switches = Object.fromEntries(
    Object.entries(SWITCHES).map(([name, [, , usual]]) => [name, setting<boolean>(`show_${name}`, usual)]),
) as Record<keyof typeof SWITCHES, Signal<boolean>>;

/** For areas that draw things of their own, such as gizmos. Null without WebGL. */
export const stage = new Signal<Stage | null>(null);
export const figure = new Signal<Figure | null>(null);
/** An area that shows something else than the document, such as a level, names it here meanwhile. */
export const takenOverBy = new Signal<string | null>(null);
/** While a pose is being dragged, the ghost of the one before would only tint it. */
export const isPosing = new Signal(false);
/** While one of these says yes, a press in the viewport is no pick. */
export const pointerClaims: (() => boolean)[] = [];

let ghost: Figure | null = null;
let footprints: THREE.InstancedMesh | null = null;
let followed: THREE.Vector3 | null = null;
let framed = "";
const shotCamera = new THREE.PerspectiveCamera(35, 1, 0.05, 5000);

const loadFigures = coalesced(async () => {
    const [clip, before] = [
        studio.shown.value,
        studio.previewed.value && switches.before.value && !isPosing.value ? studio.applied.value : null,
    ];
    const loaded = await studio.attempt("Loading the meshes", () =>
        Promise.all([
            clip && (figure.value?.clip === clip ? figure.value : Figure.load(clip)),
            before && (ghost?.clip === before ? ghost : Figure.load(before, BEFORE_COLOR)),
        ]),
    );
    const [next, nextGhost] = loaded ?? [null, null];
    if (figure.value !== next) figure.value?.dispose();
    if (ghost !== nextGhost) ghost?.dispose();
    footprints?.removeFromParent().dispose();
    ghost = nextGhost;
    footprints = clip && footprintsOf(clip);
    for (const object of [next?.group, ghost?.group, footprints]) if (object) stage.value?.scene.add(object);
    figure.value = next;
    stage.value?.redraw();
});

function poseFigure(it: Figure, showing: Showing): Float32Array | null {
    const floats = it.clip.pose(studio.frame.value);
    it.group.visible = !takenOverBy.value;
    if (floats) it.pose(floats, showing);
    else
        void studio.attempt("Loading frames", () =>
            it.clip.fetch(studio.frame.value).then(() => stage.value?.redraw()),
        );
    return floats;
}

function lookThroughShot(it: Figure, floats: Float32Array): THREE.PerspectiveCamera | null {
    const index = it.clip.scene.cameras.findIndex((camera) => camera.node === it.clip.cameraAt(studio.frame.value));
    if (index < 0) return null;
    const camera = it.clip.scene.cameras[index];
    it.cameraMatrix(index).decompose(shotCamera.position, shotCamera.quaternion, new THREE.Vector3());
    shotCamera.aspect = camera.film_width / camera.film_height;
    shotCamera.fov = THREE.MathUtils.radToDeg(2 * Math.atan(camera.film_height / 2 / floats[camera.lens_offset]));
    shotCamera.updateProjectionMatrix();
    return shotCamera;
}

/** The camera travels with the first joint that has several children, which is a body's hips. */
function keepUp(on: Stage, it: Figure): void {
    const { nodes } = it.clip.scene;
    const hips = it.boneEnds.map((end) => nodes[end].parent).find((node, index, all) => all.indexOf(node) !== index);
    const place =
        hips === undefined || !switches.follow.value || pointerClaims.some((claims) => claims())
            ? null
            : it.position(hips).setY(0);
    if (place && followed) for (const point of [on.camera.position, on.orbit.target]) point.add(place).sub(followed);
    followed = place;
}

function prepare(on: Stage, element: HTMLElement): void {
    const it = figure.value;
    if (footprints) footprints.visible = switches.footprints.value && !takenOverBy.value;
    on.shot = null;
    if (!it) return;
    const { meshes, bones, controls, collision, shot } = switches;
    const showing = {
        meshes: meshes.value,
        bones: bones.value,
        controls: controls.value,
        collision: collision.value,
        cameras: !shot.value,
        selected: studio.selectedNodes(it.clip),
    };
    const floats = poseFigure(it, showing);
    if (ghost)
        poseFigure(ghost, {
            ...showing,
            bones: false,
            controls: false,
            collision: false,
            cameras: false,
            selected: [],
        });
    if (!floats || takenOverBy.value) return;
    const isLoaded = it.clip === studio.shown.value && studio.applied.value?.state === studio.current.value?.state;
    // Retargeting shows another character, perhaps of another size.
    const subject = `${studio.current.value?.id} ${it.clip.scene.meshes.find((mesh) => mesh.skin)?.vertices}`;
    if (isLoaded && framed !== subject) {
        framed = subject;
        followed = null;
        on.frameBox(it.bounds([]));
    }
    keepUp(on, it);
    on.shot = shot.value ? lookThroughShot(it, floats) : null;
    element.dataset.drawn = `${it.clip.state}:${studio.frame.value}`;
}

function listenForPicks(on: Stage): void {
    on.renderer.domElement.addEventListener("pointerdown", (start) => {
        if (start.button !== 0 || takenOverBy.value || pointerClaims.some((claims) => claims())) return;
        drag(
            start,
            () => undefined,
            (end) => {
                if (!figure.value || Math.hypot(end.x - start.x, end.y - start.y) > CLICK_PIXELS) return;
                const node = nodeAt(on, figure.value, end);
                studio.select(
                    node === null ? null : figure.value.clip.scene.nodes[node].label,
                    end.shiftKey || end.ctrlKey,
                );
            },
        );
    });
}

function startDrawing(element: HTMLElement): void {
    try {
        const on = new Stage(element);
        on.beforeDraw.push(() => prepare(on, element));
        listenForPicks(on);
        follow([studio.frame, studio.selection, takenOverBy, ...Object.values(switches)], () => on.redraw());
        stage.value = on;
        follow([studio.shown, studio.applied, switches.before], () => void loadFigures());
    } catch {
        element.replaceChildren(
            emptyState("This browser has no WebGL, so there is no viewport. The tools still work."),
        );
    }
}

export function createViewport(): HTMLElement {
    const buttons = Object.entries(SWITCHES).map(([name, [label]]) => {
        const [made, signal] = [commandButton(`show:${name}`, label), switches[name as keyof typeof SWITCHES]];
        follow([signal], () => (made.ariaPressed = String(signal.value)));
        return made;
    });
    const [caption, empty] = [
        h("div", "caption"),
        emptyState("Double-click a clip in the browser, or press Ctrl+O. Ctrl+K finds any command."),
    ];
    const element = h(
        "div",
        { className: "viewport", ariaLabel: "Viewport", role: "group" },
        h("div", "chips", ...buttons),
        caption,
        empty,
    );
    follow([studio.shown, studio.selection, takenOverBy], () => {
        empty.hidden = !!studio.shown.value || !!takenOverBy.value;
        caption.textContent =
            takenOverBy.value ??
            [studio.previewed.value && "Preview", ...studio.selection.value.slice(-3)].filter(Boolean).join("   ");
        element.classList.toggle("previewing", !!studio.previewed.value);
    });
    // Starting WebGL is slow, so the rest of the page is painted first.
    requestAnimationFrame(() => setTimeout(() => startDrawing(element)));
    return element;
}

for (const [name, [label, keys]] of Object.entries(SWITCHES)) {
    const signal = switches[name as keyof typeof SWITCHES];
    addCommand({ id: `show:${name}`, label: `View: ${label}`, keys, run: () => (signal.value = !signal.value) });
}
addCommand({
    id: "frame",
    label: "Frame the selection",
    keys: "F",
    run: () => figure.value && stage.value?.frameBox(figure.value.bounds(studio.selectedNodes(figure.value.clip))),
});
