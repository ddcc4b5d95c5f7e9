// Plays a GLB's first clip with events, and leaves a footprint at each of its footsteps.
/* global document, window */
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { SinewEvents } from "./sinew-events.mjs";

const MOST_FOOTPRINTS = 200;
const SOLE = new THREE.CircleGeometry(1, 24).rotateX(-Math.PI / 2).scale(0.06, 1, 0.14);
const LEFT = new THREE.MeshBasicMaterial({ color: 0x1f6fd0 });
const RIGHT = new THREE.MeshBasicMaterial({ color: 0xe0561f });

const form = document.querySelector("form");
const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector("canvas"), antialias: true });
const camera = new THREE.PerspectiveCamera(30);
const stage = new THREE.Group();
export const footprints = new THREE.Group();
const scene = new THREE.Scene().add(stage, footprints, new THREE.HemisphereLight(0xffffff, 0x50505a, 3));
scene.background = new THREE.Color(0xf4f4f2);
let events = null;

function leaveFootprint({ name, node }) {
    if (!name.endsWith("Footstep") || !node) return;
    const print = new THREE.Mesh(SOLE, name.startsWith("Left") ? LEFT : RIGHT);
    print.name = name;
    node.getWorldPosition(print.position).setY(0.002);
    const toe = node.children[0]?.getWorldPosition(new THREE.Vector3());
    if (toe) print.lookAt(toe.setY(print.position.y));
    footprints.add(print);
    if (footprints.children.length > MOST_FOOTPRINTS) footprints.children[0].removeFromParent();
    form.status.value = name;
}

/** Aims the camera at all the ground that the clip covers, from its side. */
function frame(character, mixer, clip) {
    const box = new THREE.Box3();
    for (let share = 0; share < 1; share += 0.0999) {
        mixer.setTime(share * clip.duration);
        character.traverse((node) => node.isBone && box.expandByPoint(node.getWorldPosition(new THREE.Vector3())));
    }
    mixer.setTime(0);
    const { center, radius } = box.getBoundingSphere(new THREE.Sphere());
    const size = box.getSize(new THREE.Vector3());
    const side = size.x > size.z ? new THREE.Vector3(0.9, 1.1, 2.2) : new THREE.Vector3(2.2, 1.1, 0.9);
    camera.position.copy(center).addScaledVector(side, Math.max(radius, 0.85 * size.y));
    camera.lookAt(center);
    const metres = 2 * Math.ceil(radius + 1);
    stage.add(new THREE.GridHelper(metres, metres, 0xc8c8c8, 0xc8c8c8).translateX(center.x).translateZ(center.z));
}

async function open(file) {
    const { scene: character, animations } = await new GLTFLoader().parseAsync(await file.arrayBuffer(), "");
    const clip = animations.find((each) => each.userData.sinew_events);
    if (!clip) throw new Error("it has no events; run sinew footsteps on it");
    const mixer = new THREE.AnimationMixer(character);
    events = new SinewEvents(mixer, [clip]);
    events.addEventListener("event", leaveFootprint);
    mixer.clipAction(clip).play();
    character.traverse((node) => (node.frustumCulled = false)); // a skin's bounds do not follow its root motion
    footprints.clear();
    stage.clear().add(character);
    frame(character, mixer, clip);
    form.status.value = clip.name;
    draw();
}

function draw() {
    renderer.setSize(window.innerWidth, window.innerHeight, false);
    camera.aspect = window.innerWidth / window.innerHeight;
    camera.updateProjectionMatrix();
    renderer.render(scene, camera);
}

export function advance(seconds) {
    if (!events || seconds === 0) return;
    events.update(seconds);
    draw();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.file.addEventListener("change", () => {
    const [file] = form.file.files;
    if (file) open(file).catch((error) => (form.status.value = `${file.name}: ${error.message}`));
});
window.addEventListener("resize", draw);
const timer = new THREE.Timer();
renderer.setAnimationLoop(() => advance(timer.update().getDelta() * (form.speed.valueAsNumber || 0)));
draw();
