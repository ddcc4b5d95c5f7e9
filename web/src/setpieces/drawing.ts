/** Draws the level in the viewport: assets, trigger boxes with a button each, effects, debris, and a handle to move by. */
import * as THREE from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";
import { button, fill, h } from "../dom";
import { coalesced, follow } from "../signal";
import * as studio from "../studio";
import type { Stage } from "../view/stage";
import { stage } from "../view/viewport";
import { Actors } from "./actors";
import type { LevelNode } from "./api";
import { chosen, edit, idOf, isShown, level, nodeAt, setting } from "./level";
import { fire, moment, playing } from "./playback";

const MOST_DRAWN_DEBRIS = 4096;
const [MOST_LABELS, MOST_STACKED] = [100, 4];
const [LETTER_WIDTH, LABEL_HEIGHT] = [7.5, 20];
const EFFECT_COLORS: Record<string, number> = { emitter: 0x5cc8ff, audio: 0xc79bff, area: 0xff8a4d };

const CUBE = new THREE.BoxGeometry(2, 2, 2);
const BOX = new THREE.EdgesGeometry(CUBE);
const BALL = new THREE.SphereGeometry(1, 40, 20);
const RING = new THREE.EdgesGeometry(new THREE.CircleGeometry(1, 48).rotateX(Math.PI / 2));
const lines = (color: number): THREE.LineBasicMaterial => new THREE.LineBasicMaterial({ color });
const LOOKS = { on: lines(0xf0b849), off: lines(0x5b6375), chosen: lines(0x6dffb0), area: lines(EFFECT_COLORS.area) };
const WAVE = new THREE.MeshBasicMaterial({
    color: EFFECT_COLORS.area,
    transparent: true,
    opacity: 0.16,
    depthWrite: false,
});
const dots = new Map<string, THREE.Material>();

const actors = new Actors();
const marks = new THREE.Group();
const debris = new THREE.InstancedMesh(
    new THREE.TetrahedronGeometry(0.2),
    new THREE.MeshLambertMaterial({ color: 0xd8cbb4, flatShading: true }),
    MOST_DRAWN_DEBRIS,
);
const handle = new THREE.Object3D();
const root = new THREE.Group().add(actors.group, marks, debris, handle);
const labels = h("div", "level-labels");
const triggerButtons = new Map<string, HTMLElement>();
let [pinned, picture] = [[] as DOMRect[], new DOMRect()];
let framedPath = "";
/** The level whose assets are ready. */
let loaded = level.value;

const worldOf = (node: LevelNode): THREE.Matrix4 => new THREE.Matrix4().fromArray(node.world);
export const rounded = (value: number): number => Math.round(value * 1000) / 1000;

export function fireAndPlay(trigger: string): void {
    fire(trigger);
    playing.value = true;
}

/** Where something new goes: on the floor below what the camera looks at. */
export function lookedAt(): number[] {
    const { x, z } = stage.value?.orbit.target ?? { x: 0, z: 0 };
    return [Math.round(x), 0, Math.round(z)];
}

function mark(object: THREE.Object3D, matrix: THREE.Matrix4): void {
    marks.add(Object.assign(object, { matrixAutoUpdate: false, matrix }));
}

/** A label that would cover an earlier one goes above that. */
function pin(on: Stage, label: HTMLElement, place: THREE.Vector3): void {
    const { x, y, z } = place.clone().project(on.camera);
    label.hidden = Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1;
    if (label.hidden) return;
    const [width, height] = [LETTER_WIDTH * (label.textContent ?? "").length, LABEL_HEIGHT];
    const box = new DOMRect(((1 + x) / 2) * picture.width, ((1 - y) / 2) * picture.height, width, height);
    const covers = (other: DOMRect): boolean =>
        box.left < other.right && other.left < box.right && Math.abs(box.y - other.y) < height;
    for (let tries = 0; tries < MOST_STACKED && pinned.some(covers); tries++) box.y -= height;
    pinned.push(box);
    label.style.cssText = `left: ${box.x}px; top: ${box.y}px`;
}

function drawTriggers(on: Stage): void {
    for (const node of level.value?.nodes.filter((each) => each.thing === "trigger") ?? []) {
        const isEnabled = moment.value?.enabled[node.row] !== 0;
        const [world, label] = [worldOf(node), triggerButtons.get(node.path)];
        if (node.path === chosen.value) world.setPosition(handle.position);
        mark(
            new THREE.LineSegments(BOX, LOOKS[node.path === chosen.value ? "chosen" : isEnabled ? "on" : "off"]),
            world,
        );
        label?.classList.toggle("off", !isEnabled);
        if (label) pin(on, label, new THREE.Vector3(-1, 1, 1).applyMatrix4(world));
    }
}

function drawEffects(on: Stage): void {
    const entries = moment.value?.level.nodes.filter((node) => node.thing === "entry") ?? [];
    for (const label of labels.querySelectorAll("span")) label.remove();
    moment.value?.effects.forEach(({ row, position, radius, wave }, index) => {
        const [node, place] = [entries[row], new THREE.Vector3().fromArray(position)];
        const sized = (size: number): THREE.Matrix4 =>
            new THREE.Matrix4().makeScale(size, size, size).setPosition(place);
        const color = Object.hasOwn(EFFECT_COLORS, node.kind) ? EFFECT_COLORS[node.kind] : 0xd5d9e2;
        if (!dots.has(node.kind))
            dots.set(node.kind, new THREE.MeshBasicMaterial({ color, depthTest: false, transparent: true }));
        mark(new THREE.Mesh(BALL, dots.get(node.kind)), sized(place.distanceTo(on.camera.position) / 160));
        if (radius > 0) mark(new THREE.LineSegments(RING, LOOKS.area), sized(radius));
        if (wave > 0) mark(new THREE.Mesh(BALL, WAVE), sized(wave));
        if (index < MOST_LABELS)
            pin(on, labels.appendChild(h("span", { dataset: { kind: node.kind } }, idOf(node))), place);
    });
}

function drawDebris(): void {
    const floats = moment.value?.debris ?? [];
    const piece = new THREE.Object3D();
    debris.count = Math.min(floats.length / 7, MOST_DRAWN_DEBRIS);
    for (let index = 0; index < debris.count; index++) {
        piece.position.fromArray(floats, 7 * index).y += 0.1;
        piece.quaternion.fromArray(floats, 7 * index + 3);
        piece.updateMatrix();
        debris.setMatrixAt(index, piece.matrix);
    }
    debris.instanceMatrix.needsUpdate = true;
    debris.frustumCulled = false;
}

/** Around a node and what it holds, or the whole level. */
export function frameNode(path: string | null): void {
    const box = new THREE.Box3();
    const isMeant = (node: LevelNode): boolean => !path || `${node.path}/`.startsWith(`${path}/`);
    for (const { node, figure } of actors.all)
        for (const mesh of isMeant(node) ? figure.meshes : []) {
            const toWorld =
                mesh instanceof THREE.SkinnedMesh
                    ? mesh.skeleton.bones[0].matrixWorld.clone().multiply(mesh.skeleton.boneInverses[0])
                    : mesh.matrix;
            box.union(mesh.geometry.boundingBox!.clone().applyMatrix4(toWorld));
        }
    for (const node of level.value?.nodes.filter(isMeant) ?? [])
        box.union(
            new THREE.Box3(new THREE.Vector3(-1, -1, -1), new THREE.Vector3(1, 1, 1)).applyMatrix4(worldOf(node)),
        );
    stage.value?.frameBox(box);
}

function draw(on: Stage): void {
    root.visible = isShown.value;
    labels.hidden = !isShown.value;
    if (!isShown.value) return;
    const now = moment.value;
    if (loaded === level.value && (!now || now.level === loaded)) actors.pose(now);
    if (loaded?.nodes.length && framedPath !== loaded.path) {
        framedPath = loaded.path;
        frameNode(null);
    }
    [pinned, picture] = [[], on.picture()];
    on.camera.aspect = picture.width / picture.height;
    on.camera.updateProjectionMatrix();
    on.camera.updateMatrixWorld();
    marks.clear();
    drawTriggers(on);
    drawEffects(on);
    drawDebris();
    Object.assign(labels.dataset, { frame: now?.frame ?? "", debris: debris.count });
}

const load = coalesced(async () => {
    const it = level.value;
    await studio.attempt("Loading the assets", () => actors.load(it));
    loaded = it;
    stage.value?.redraw();
});

function listTriggers(): void {
    triggerButtons.clear();
    for (const { thing, path } of level.value?.nodes ?? [])
        if (thing === "trigger")
            triggerButtons.set(
                path,
                button(
                    `▶ ${path}`,
                    (event) => (event.shiftKey ? (chosen.value = path) : fireAndPlay(path)),
                    "",
                    "Click to fire; Shift and click to select",
                ),
            );
    fill(labels, ...triggerButtons.values());
}

/** Set pieces and triggers lie in the world's own space, so the handle's place is their position. */
function addHandle(on: Stage): void {
    const controls = new TransformControls(on.camera, on.renderer.domElement);
    controls.setTranslationSnap(0.1);
    controls.addEventListener("change", () => on.redraw());
    controls.addEventListener("mouseDown", () => (on.orbit.enableRotate = false));
    controls.addEventListener("mouseUp", () => {
        const node = nodeAt(chosen.value);
        on.orbit.enableRotate = true;
        if (node && handle.position.distanceTo(new THREE.Vector3().fromArray(node.world, 12)) > 0)
            void edit(setting(node, "position", handle.position.toArray().map(rounded)));
    });
    root.add(controls.getHelper());
    follow([level, chosen, isShown], () => {
        const node = nodeAt(chosen.value);
        controls.enabled = isShown.value && !!node && node.parent < 0;
        if (node) handle.position.fromArray(node.world, 12);
        if (controls.enabled) controls.attach(handle);
        else controls.detach();
    });
}

stage.watch((on) => {
    if (!on) return;
    on.scene.add(root);
    on.renderer.domElement.after(labels);
    on.beforeDraw.push(() => draw(on));
    addHandle(on);
    follow([level], listTriggers);
    level.watch(() => void load());
    follow([moment, chosen, isShown], () => on.redraw());
});
