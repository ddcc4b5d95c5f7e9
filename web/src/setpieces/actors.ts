/** The level's animated assets in the viewport, each moved as the runtime's joints say. */
import * as THREE from "three";
import { call, fetchBytes } from "../api";
import { Clip } from "../clip";
import * as studio from "../studio";
import { Figure, readMatrix } from "../view/figure";
import { switches } from "../view/viewport";
import type { Asset, LevelNode } from "./api";
import type { Level } from "./level";
import type { Moment } from "./playback";

interface Model {
    clip: Clip;
    rest: Float32Array;
    /** For each node, the joint that carries it, or -1. */
    carriers: number[];
}

interface Actor {
    node: LevelNode;
    model: Model;
    figure: Figure;
}

/** Its meshes stay in the figures' cache, so the document need not stay open. */
async function loadModel(asset: Asset): Promise<Model> {
    const { document } = await call("open", { path: asset.path });
    try {
        const clip = await Clip.load(document.state, null, 0);
        const rest = new Float32Array(
            await fetchBytes("poses", { state: document.state, take: -1, first: 0, count: 1 }),
        );
        (await Figure.load(clip)).dispose();
        const joints = new Map(asset.joints.map((node, joint) => [node, joint]));
        const carrierOf = (node: number): number =>
            node < 0 ? -1 : (joints.get(node) ?? carrierOf(clip.scene.nodes[node].parent));
        return { clip, rest, carriers: clip.scene.nodes.map((_, node) => carrierOf(node)) };
    } finally {
        if (!studio.documents.value.some((each) => each.id === document.id))
            await call("close", { document: document.id });
    }
}

export class Actors {
    readonly group = new THREE.Group();
    all: Actor[] = [];
    private models = new Map<string, Model>();

    async load(level: Level | null): Promise<void> {
        const [models, all] = [new Map<string, Model>(), [] as Actor[]];
        const spare = new Map(this.all.map((actor) => [actor.node.path, actor]));
        for (const node of level?.nodes.filter((each) => each.asset >= 0) ?? []) {
            const asset = level!.assets[node.asset];
            const key = JSON.stringify([asset.path, level!.stamps[asset.path]]);
            const model = models.get(key) ?? this.models.get(key) ?? (await loadModel(asset));
            const kept = spare.get(node.path)?.model === model ? spare.get(node.path) : null;
            if (kept) spare.delete(node.path);
            models.set(key, model);
            all.push({ node, model, figure: kept?.figure ?? (await Figure.load(model.clip)) });
        }
        for (const { figure } of spare.values()) figure.dispose();
        for (const { figure } of all) this.group.add(figure.group);
        [this.models, this.all] = [models, all];
    }

    /** Without a moment they stand at rest where they are placed. */
    pose(moment: Moment | null): void {
        const [moved, rest] = [new THREE.Matrix4(), new THREE.Matrix4()];
        const { meshes, bones, collision } = switches;
        const showing = { meshes: meshes.value, bones: bones.value, collision: collision.value };
        for (const { node, model, figure } of this.all) {
            const pose = moment?.poses.get(node.path);
            const floats = model.rest.slice();
            model.carriers.forEach((joint, index) => {
                if (pose && joint >= 0) readMatrix(pose.palette, 12 * joint, moved);
                else moved.fromArray(node.world);
                moved.multiply(readMatrix(model.rest, 12 * index, rest)).transpose();
                floats.set(moved.elements.slice(0, 12), 12 * index);
            });
            figure.group.visible = pose?.shows ?? true;
            figure.pose(floats, { ...showing, controls: false, cameras: false, selected: [] });
        }
    }
}
