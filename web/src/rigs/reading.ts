/** What the selection's channels show on the current frame, as `key show` reports it. */
import { call } from "../api";
import { coalesced, follow, Signal } from "../signal";
import * as studio from "../studio";
import { keyFrames } from "../view/lanes";
import { playing } from "../view/time_slider";
import { layer, onLayer, selected } from "./editing";

export interface Channel {
    name: string;
    value: number[];
    locked: boolean;
    animated: boolean;
    keyed: boolean;
    attribute?: {
        default: number;
        least: number | null;
        most: number | null;
        choices: string[];
        group: string | null;
        help: string | null;
    };
}

export interface NodeReading {
    name: string;
    driven: boolean;
    order: string;
    prop: { namespace: string; rig: string; attached: boolean } | null;
    switches: { node: string; attribute: string; value: number }[];
    channels: Channel[];
}

/** One for each selected node. */
export const readings = new Signal<NodeReading[]>([]);
export const failure = new Signal("");

/** The node that was selected last. It has the gizmo and the channel box. */
export function lead(): NodeReading | undefined {
    return readings.value.find((node) => node.name === studio.selection.value.at(-1));
}

export function channelOf(node: NodeReading | undefined, name: string): Channel | undefined {
    return node?.channels.find((channel) => channel.name === name);
}

/** An attached socket ignores its own channels. */
export function isHeld(node: NodeReading | undefined): boolean {
    return !!node?.prop && !!channelOf(node, "attached")?.value[0];
}

function publish(nodes: NodeReading[], keys: number[], error = ""): void {
    failure.value = error;
    readings.value = nodes;
    if (keys.join() !== keyFrames.value.join()) keyFrames.value = keys;
}

const read = coalesced(async () => {
    const [clip, nodes] = [studio.shown.value, selected()];
    if (!clip || !nodes.length) return publish([], []);
    if (clip.scene.nodes.length !== studio.applied.value?.scene.nodes.length) return;
    try {
        const steps = [{ op: "key show", node: nodes, at: String(clip.hold(studio.frame.value)), ...onLayer() }];
        const { result } = await call("ask", { state: clip.state, steps });
        const [take] = result.takes as unknown as { nodes: NodeReading[]; key_frames: number[] }[];
        publish(take.nodes, take.key_frames);
    } catch (error) {
        // A preview is gone once the next has been made, and that one is read in its turn.
        if (clip === studio.applied.value && clip === studio.shown.value) publish([], [], studio.errorText(error));
    }
});

follow([studio.shown, studio.selection, layer, playing], () => void read());
studio.frame.watch(() => playing.value || void read());
