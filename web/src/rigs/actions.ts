/** The animator's commands on the selection: keys, layers, sets and pickwalking. */
import type { Step } from "../api";
import { addCommand } from "../shell/commands";
import { askForText, choose } from "../shell/dialogs";
import * as studio from "../studio";
import { keyFrames } from "../view/lanes";
import { inTake, layer, onLayer, selected, when } from "./editing";

export async function editSelection(step: Step): Promise<void> {
    if (selected().length) await studio.apply({ ...step, node: selected() });
    else studio.tell({ kind: "warning", text: "Select a control or a joint first." });
}

function goToKey(frame: number | undefined): void {
    if (frame !== undefined && studio.shown.value) studio.frame.value = studio.shown.value.hold(frame);
}

async function addLayer(): Promise<void> {
    const count = studio.applied.value?.take?.layers.length ?? 1;
    const name = await askForText("The new layer's name", `Layer ${count}`, "Add");
    if (name && (await studio.apply({ op: "layer add", name, ...inTake() })))
        layer.value = (studio.applied.value?.take?.layers.length ?? 1) - 1;
}

function muteLayer(): unknown {
    const off = !!studio.applied.value?.take?.layers[layer.value]?.muted;
    return studio.apply({ op: "layer mute", layer: `#${layer.value}`, unmute: off, ...inTake() });
}

async function listSets(): Promise<{ label: string; detail: string; nodes: string[] }[]> {
    const listed = await studio.attempt("Listing the sets", () => studio.ask({ op: "set list" }));
    const sets = (listed?.result.sets ?? []) as { name: string; nodes: string[] }[];
    return sets.map(({ name, nodes }) => ({ label: name, detail: `${nodes.length} nodes`, nodes }));
}

async function selectSet(): Promise<void> {
    const sets = await listSets();
    if (!sets.length) return studio.tell({ kind: "warning", text: "The file has no selection sets yet." });
    studio.selection.value = (await choose("Select a set", sets))?.nodes ?? studio.selection.value;
}

async function saveSet(): Promise<void> {
    const name = await askForText("The set's name", "", "Save");
    if (name) await editSelection({ op: "set add", name, replace: true });
}

async function removeSet(): Promise<void> {
    const set = await choose("Remove a set", await listSets());
    if (set) await studio.apply({ op: "set remove", name: set.label });
}

/** Steps wait for each other, so that quick presses all count. */
let walking: Promise<unknown> = Promise.resolve();

function walk(go: string): void {
    const step = async (): Promise<void> => {
        if (!selected().length) return;
        const { result } = await studio.ask({ op: "pickwalk", node: selected(), go });
        studio.selection.value = result.selection as string[];
    };
    walking = walking.then(() => studio.attempt("Pickwalking", step));
}

const COMMANDS: [id: string, label: string, run: () => unknown, keys?: string][] = [
    [
        "key",
        "Key the selection",
        () => editSelection({ op: "key set", at: String(studio.frame.value), ...onLayer() }),
        "S",
    ],
    [
        "unkey",
        "Delete the selection's keys here",
        () => editSelection({ op: "key remove", ...when(), ...onLayer() }),
        "Shift+S",
    ],
    ["next-key", "Next key", () => goToKey(keyFrames.value.find((key) => key >= studio.frame.value + 0.5)), "]"],
    [
        "previous-key",
        "Previous key",
        () => goToKey(keyFrames.value.findLast((key) => key < studio.frame.value - 0.5)),
        "[",
    ],
    ["add-layer", "New layer", addLayer],
    ["mute-layer", "Mute or unmute the layer", muteLayer],
    ["merge-layer", "Merge the layer down", () => studio.apply({ op: "layer merge", ...onLayer() })],
    [
        "remove-layer",
        "Remove the layer",
        () => studio.apply({ op: "layer remove", layer: `#${layer.value}`, ...inTake() }),
    ],
    ["select-set", "Select a set", selectSet, "D"],
    ["save-set", "Save the selection as a set", saveSet],
    ["remove-set", "Remove a set", removeSet],
];

for (const [id, label, run, keys] of COMMANDS) addCommand({ id: `rig:${id}`, label, run, keys });
for (const way of ["Up", "Down", "Left", "Right"])
    addCommand({
        id: `rig:walk-${way.toLowerCase()}`,
        label: `Pickwalk ${way.toLowerCase()}`,
        keys: `Arrow${way}`,
        run: () => walk(way.toLowerCase()),
        applies: () => selected().length > 0 && !document.activeElement?.matches("input[type=range]"),
    });
