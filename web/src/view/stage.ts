/** The renderer, the lights, the floor and the user's camera. It draws only when something has changed. */
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const BACKDROP = 0x262a33;
const GRID = 0x454d5f;
const SQUARES = 16; // from the middle to each side

/** It fades with distance. Each square has its own edges, since software WebGL drops lines that pass the camera. */
function createGrid(): THREE.LineSegments {
    const points: THREE.Vector3[] = [];
    for (let across = -SQUARES; across <= SQUARES; across++)
        for (let along = -SQUARES; along < SQUARES; along++)
            points.push(
                ...[along, along + 1].map((end) => new THREE.Vector3(across, 0, end)),
                ...[along, along + 1].map((end) => new THREE.Vector3(end, 0, across)),
            );
    const colors = points.flatMap((point) =>
        new THREE.Color(GRID).lerp(new THREE.Color(BACKDROP), Math.min(point.length() / SQUARES, 1)).toArray(),
    );
    const geometry = new THREE.BufferGeometry().setFromPoints(points);
    geometry.setAttribute("color", new THREE.Float32BufferAttribute(colors, 3));
    return new THREE.LineSegments(geometry, new THREE.LineBasicMaterial({ vertexColors: true }));
}

export class Stage {
    readonly scene = new THREE.Scene();
    readonly camera = new THREE.PerspectiveCamera(35, 1, 0.02, 5000);
    readonly renderer = new THREE.WebGLRenderer({ antialias: true });
    readonly orbit = new OrbitControls(this.camera, this.renderer.domElement);
    /** A shot's camera to look through, in place of the user's. */
    shot: THREE.PerspectiveCamera | null = null;
    /** Each runs before every frame that is drawn. */
    readonly beforeDraw: (() => void)[] = [];
    private readonly sun = new THREE.DirectionalLight(0xffffff, 2.2);
    private readonly floor = new THREE.Group();
    private isWanted = false;

    /** Throws if the browser has no WebGL. */
    constructor(private readonly holder: HTMLElement) {
        const shadow = new THREE.Mesh(
            new THREE.PlaneGeometry(2 * SQUARES, 2 * SQUARES).rotateX(-Math.PI / 2),
            new THREE.ShadowMaterial({ opacity: 0.35, depthWrite: false }),
        );
        shadow.receiveShadow = this.sun.castShadow = this.renderer.shadowMap.enabled = true;
        this.sun.shadow.mapSize.set(1024, 1024);
        this.floor.add(createGrid(), shadow);
        this.scene.add(new THREE.HemisphereLight(0xdfe8ff, 0x4a4640, 1.5), this.sun, this.sun.target, this.floor);
        this.scene.background = new THREE.Color(BACKDROP);
        this.camera.position.set(2.6, 1.7, 4);
        this.orbit.target.set(0, 0.9, 0);
        this.orbit.addEventListener("change", () => this.redraw());
        this.orbit.mouseButtons.MIDDLE = THREE.MOUSE.PAN;
        this.orbit.update();
        holder.prepend(this.renderer.domElement);
        new ResizeObserver(() => {
            this.renderer.setPixelRatio(devicePixelRatio);
            this.renderer.setSize(holder.clientWidth, holder.clientHeight);
            this.draw();
        }).observe(holder);
    }

    redraw(): void {
        if (!this.isWanted) requestAnimationFrame(() => this.draw());
        this.isWanted = true;
    }

    frameBox(box: THREE.Box3): void {
        if (box.isEmpty()) return;
        const { center, radius } = box.getBoundingSphere(new THREE.Sphere());
        const away = this.camera.position
            .clone()
            .sub(this.orbit.target)
            .setLength(Math.max(radius, 0.3) * 3.8);
        this.orbit.target.copy(center);
        this.camera.position.copy(center).add(away);
        this.orbit.update();
    }

    /** The part of the canvas that the picture fills: a shot keeps its own shape. */
    picture(): DOMRect {
        const { clientWidth: width, clientHeight: height } = this.holder;
        const fitted = this.shot ? Math.min(width, height * this.shot.aspect) : width;
        const tall = this.shot ? fitted / this.shot.aspect : height;
        return new DOMRect((width - fitted) / 2, (height - tall) / 2, fitted, tall);
    }

    /** Where a pointer is, from -1 to 1 across the picture. */
    pointerAt(event: MouseEvent): THREE.Vector2 {
        const [outer, inner] = [this.holder.getBoundingClientRect(), this.picture()];
        return new THREE.Vector2(
            (2 * (event.x - outer.x - inner.x)) / inner.width - 1,
            1 - (2 * (event.y - outer.y - inner.y)) / inner.height,
        );
    }

    /** The floor's squares and the shadow's reach follow the size of what is looked at. */
    private fitSurroundings(): void {
        const { target } = this.orbit;
        const distance = this.camera.position.distanceTo(target);
        const square = distance > 30 ? 10 ** Math.floor(Math.log10(distance / 3)) : 1;
        const reach = Math.max(distance, 3);
        this.floor.scale.setScalar(square);
        this.floor.position.set(Math.round(target.x / square) * square, 0, Math.round(target.z / square) * square);
        this.sun.target.position.copy(target);
        this.sun.position.set(0.5, 1.4, 0.8).multiplyScalar(reach).add(target);
        Object.assign(this.sun.shadow.camera, {
            left: -reach,
            right: reach,
            top: reach,
            bottom: -reach,
            far: 5 * reach,
        }).updateProjectionMatrix();
        Object.assign(this.camera, { near: distance / 100, far: distance * 200 });
    }

    private draw(): void {
        if (this.holder.clientHeight > 0) {
            for (const prepare of this.beforeDraw) prepare();
            const { x, y, width, height } = this.picture();
            this.fitSurroundings();
            this.orbit.enabled = !this.shot;
            this.camera.aspect = width / height;
            this.camera.updateProjectionMatrix();
            this.renderer.setScissorTest(false);
            this.renderer.setClearColor(0x0d0e12);
            this.renderer.clear();
            this.renderer.setScissorTest(true);
            this.renderer.setScissor(x, y, width, height);
            this.renderer.setViewport(x, y, width, height);
            this.renderer.render(this.scene, this.shot ?? this.camera);
        }
        this.isWanted = false;
    }
}
