/** The live stream in the viewport, and coloured ghosts of its poses. */
import "./live.css";
import "./routes";

import { ApiError, call, fetchBytes, type Option, type Values } from "../api";
import { button, fill, h } from "../dom";
import { setting } from "../settings";
import { addCommand, commandButton } from "../shell/commands";
import { addPanel, showPanel } from "../shell/dock";
import { follow, Signal } from "../signal";
import * as studio from "../studio";
import { createForm } from "../tools/form";
import { discard, frameAll, freeze, type Ghost, ghosts, hidePerformer, performer, recolor, showPose } from "./ghosts";

const VMC_PORT = 39539;
const SILENT_MILLISECONDS = 1000;
const SUMMARY = "Watch a VMC stream, and freeze its poses as ghosts";

const OPTIONS: Option[] = [
    { name: "rig", type: "file", help: "The character to move. Without one, bones stand in.", default: null },
    { name: "port", type: "int", help: "The UDP port. 0 takes a free one.", default: VMC_PORT, least: 0, most: 65535 },
].map((option) => ({ ...option, required: false }) as Option);

const choices = setting<Values>("live", {});
/** Each start makes a new one, which ends the loop of the one before. */
const listening = new Signal<{ address: string } | null>(null);
const news = new Signal("");
const failure = new Signal("");

async function watch(own: { address: string }): Promise<void> {
    let lastPose: number | null = null;
    while (listening.value === own) {
        try {
            const bytes = await fetchBytes("live_pose", {});
            if (listening.value !== own) return;
            if (showPose(bytes)) [lastPose, failure.value] = [performance.now(), ""];
        } catch (error) {
            if (listening.value !== own) return;
            failure.value = studio.errorText(error);
            // A stream that fits no rig yet may with its next packet.
            if (!(error instanceof ApiError) || error.code !== "input") listening.value = null;
        }
        const isFresh = lastPose !== null && performance.now() - lastPose < SILENT_MILLISECONDS;
        news.value = `${isFresh ? "Receiving" : lastPose === null ? "Waiting" : "Silent"} on ${own.address}`;
    }
}

async function toggle(): Promise<void> {
    showPanel("live");
    failure.value = "";
    try {
        if (listening.value) {
            listening.value = null;
            await call("live_stop", {});
            return;
        }
        const { port = VMC_PORT, rig = null } = choices.value;
        const { address, notes } = await call("live_start", { port: Number(port), rig: rig as string | null });
        studio.tell(...notes);
        news.value = `Waiting on ${address}`;
        void watch((listening.value = { address }));
    } catch (error) {
        failure.value = studio.errorText(error);
    }
}

function ghostRow(ghost: Ghost): HTMLElement {
    const color = h("input", { type: "color", ariaLabel: `Colour of ${ghost.name}` });
    color.value = `#${ghost.body.material.color.getHexString()}`;
    color.oninput = () => recolor(ghost, color.value);
    const remove = button("×", () => discard(ghost), "icon", `Remove ${ghost.name}`);
    return h("div", "row ghost", color, h("span", "name", ghost.name), remove);
}

function create(): HTMLElement {
    const form = createForm(OPTIONS, choices.value, () => (choices.value = form.values()));
    const fields = h("fieldset", "live-options", form.element);
    const [listen, freezer] = [commandButton("live:listen", ""), commandButton("live:freeze", "Freeze")];
    const [status, alert, list] = [h("p", "summary"), h("p", { className: "note error", role: "alert" }), h("div")];
    follow([listening, performer, news, failure], () => {
        listen.textContent = listening.value ? "Stop" : "Listen";
        listen.classList.toggle("primary", !listening.value);
        freezer.classList.toggle("primary", !!performer.value);
        freezer.disabled = !performer.value;
        fields.disabled = !!listening.value;
        status.textContent = listening.value ? news.value : "";
        alert.textContent = failure.value;
    });
    follow([ghosts], () => fill(list, ...ghosts.value.map(ghostRow)));
    const actions = h("div", "actions", commandButton("live:frame", "Frame all"), freezer, listen);
    return h("div", "tool", h("p", "about", SUMMARY), fields, actions, status, alert, list);
}

listening.watch((now) => now || hidePerformer());
follow([performer, ghosts], () =>
    document.body.classList.toggle("has-live", !!performer.value || ghosts.value.length > 0),
);

addPanel({ id: "live", title: "Live stream", detail: SUMMARY, side: "right", group: "Mocap", create });
addCommand({ id: "live:listen", label: "Live: listen or stop", run: toggle });
addCommand({
    id: "live:freeze",
    label: "Live: freeze the pose",
    keys: "P",
    run: freeze,
    applies: () => !!performer.value,
});
addCommand({ id: "live:frame", label: "Live: frame all poses", run: frameAll });
addCommand({ id: "live:clear", label: "Live: remove the ghosts", run: () => discard(...ghosts.value) });
