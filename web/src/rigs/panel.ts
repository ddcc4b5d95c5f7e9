/** The Rig panel: the gizmo's mode, the layer, and the selection's switches and channels. */
import { button, emptyState, fill, h } from "../dom";
import { commandButton, keysOf, runCommand } from "../shell/commands";
import { menu } from "../shell/dialogs";
import { addPanel } from "../shell/dock";
import { follow } from "../signal";
import * as studio from "../studio";
import { playing } from "../view/time_slider";
import { createChannelBox } from "./channel_box";
import { layer, when } from "./editing";
import { mode, MODES, usesOwnAxes } from "./gizmo";
import { createMatching } from "./matching";
import { failure, isHeld, lead, readings } from "./reading";
import "./rigging";

const MORE = {
    "rig:unkey": "Delete the keys here",
    "rig:add-layer": "New layer…",
    "rig:mute-layer": "Mute or unmute the layer",
    "rig:merge-layer": "Merge the layer down",
    "rig:remove-layer": "Remove the layer",
    "rig:save-set": "Save the selection as a set…",
    "rig:remove-set": "Remove a set…",
    "rig:lengthen": "Lengthen the take…",
    "rig:character": "Rig the character",
    "rig:add-prop": "Attach a prop…",
    "rig:open-prop": "Start from a stock prop…",
};

function createModes(): HTMLElement {
    const modes = Object.entries(MODES).map(([name, [label]]) => {
        const made = commandButton(`gizmo:${name}`, label);
        follow([mode], () => (made.ariaPressed = String(mode.value === name)));
        return made;
    });
    const axes = commandButton("gizmo:axes", "World", "flat");
    follow([usesOwnAxes], () => (axes.textContent = usesOwnAxes.value ? "Local" : "World"));
    const items = (): Parameters<typeof menu>[1] =>
        Object.entries(MORE).map(([id, label]) => ({ label, keys: keysOf(id), run: () => runCommand(id) }));
    const more = button("⋯", () => menu(more, items()), "icon more", "More rig commands");
    return h("div", "bar", ...modes, axes, more);
}

function createKeying(): HTMLElement {
    const layers = h("select", { ariaLabel: "Layer", title: "The layer that gets the keys" });
    const frames = h("span", { className: "hint", title: "An edit changes the time slider's range if it has one" });
    layers.onchange = () => {
        const [index, isNew] = [layers.selectedIndex, layers.selectedIndex === layers.length - 1];
        layers.selectedIndex = layer.value;
        layers.blur();
        if (isNew) runCommand("rig:add-layer");
        else layer.value = index;
    };
    follow([studio.applied, layer], () => {
        const listed = studio.applied.value?.take?.layers ?? [];
        const names = listed.map(({ name, muted }) => (muted ? `${name} (muted)` : name));
        fill(layers, ...[...(names.length ? names : ["Base"]), "New layer…"].map((name) => h("option", {}, name)));
        layers.selectedIndex = layer.value;
    });
    follow([studio.frame, studio.range, playing], () => {
        const range = studio.range.value?.join(" to ");
        frames.textContent = range ? `on ${range}` : when().range ? "on all frames" : `at ${studio.frame.value}`;
    });
    return h(
        "div",
        "bar keying",
        commandButton("rig:key", "Key", "primary"),
        layers,
        frames,
        commandButton("rig:select-set", "Sets…"),
    );
}

function adviceNow(): string {
    const clip = studio.applied.value;
    if (!clip) return "Open a character or a clip to animate it.";
    if (lead()?.driven) return "A rig drives this joint. Pick one of its controls.";
    if (isHeld(lead())) return "This socket follows the character. Move the prop's other controls, or detach it.";
    if (studio.selection.value.length) return "";
    return clip.scene.controls.length
        ? "Click a control. Shift adds to the selection, and the arrow keys walk."
        : "This file has no controls yet. Its joints can be keyed as they are.";
}

function createPanel(): HTMLElement {
    const tools = h("div", "head", createModes(), createKeying());
    const [title, advice, error] = [h("h2"), emptyState(""), h("p", { className: "note error", role: "alert" })];
    const starts = [
        commandButton("rig:character", "Rig the character", "primary"),
        commandButton("rig:add-prop", "Attach a prop…"),
        commandButton("rig:open-prop", "Start from a stock prop…"),
    ];
    follow([studio.applied, studio.selection, readings, failure], () => {
        const [clip, count] = [studio.applied.value, studio.selection.value.length];
        tools.hidden = !clip;
        fill(title, studio.selection.value.at(-1), count > 1 && h("span", "hint", ` and ${count - 1} more`));
        advice.hidden = !(advice.textContent = adviceNow());
        error.hidden = !(error.textContent = failure.value);
        starts[0].hidden = !clip || count > 0 || clip.scene.controls.length > 0;
        starts[1].hidden = !clip || count > 0;
        starts[2].hidden = !!clip;
    });
    const body = h(
        "div",
        "scroll",
        title,
        error,
        createMatching(),
        createChannelBox(),
        advice,
        h("div", "starts", ...starts),
    );
    return h("div", "stack rig", tools, body);
}

addPanel({
    id: "rig",
    title: "Rig",
    detail: "Gizmos, keys, channels, IK and FK, spaces and props",
    side: "right",
    group: "Rig",
    create: createPanel,
});
