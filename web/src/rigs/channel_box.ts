/** The lead node's channels. Rows last while the node does, so that a drag or a typed number survives a preview. */
import type { Step } from "../api";
import { button, fill, h } from "../dom";
import { follow } from "../signal";
import * as studio from "../studio";
import { titleOf } from "../tools/form";
import { editSelection } from "./actions";
import { fromHereOn, LiveEdit, onLayer, selected, when } from "./editing";
import { type Channel, channelOf, isHeld, lead, type NodeReading, readings } from "./reading";

const SLIDER_STEPS = 1000;

interface Row {
    element: HTMLElement;
    show: (channel: Channel) => void;
}

const rounded = (value: number): string => String(Number(value.toFixed(3)));

/** Over a range a position or an angle is offset, since one value for all frames would wipe out the motion. */
function keyStep(channel: Channel, part: number, value: number): Step {
    const isVector = channel.value.length > 1;
    const relative = isVector && !!when().range;
    const name = isVector ? `${channel.name}.${"xyz"[part]}` : channel.name;
    const amount = relative ? value - channel.value[part] : value;
    return { op: "key set", node: selected(), value: `${name}=${amount}`, relative, ...when(), ...onLayer() };
}

/** A space is switched without a jump. Any other choice is simply keyed. */
function createChoice(channel: Channel, choices: string[]): Row {
    const list = h("select", { ariaLabel: channel.name }, ...choices.map((choice) => h("option", {}, choice)));
    const isSpace = channel.name === "space";
    if (isSpace) list.title = "Keeps the pose, from this frame on or over the range";
    list.onchange = async () => {
        list.blur();
        const step = isSpace
            ? { op: "rig space", control: selected(), to: choices[list.selectedIndex], ...fromHereOn(), ...onLayer() }
            : keyStep(channel, 0, list.selectedIndex);
        if (!(await studio.apply(step))) list.selectedIndex = channel.value[0];
    };
    return { element: list, show: (now) => (list.selectedIndex = (channel = now).value[0]) };
}

function createNumbers(channel: Channel): Row {
    const { least = null, most = null } = channel.attribute ?? {};
    const edit = new LiveEdit();
    let isSliding = false;
    const fields = channel.value.map((_, part) => {
        const ariaLabel = channel.value.length > 1 ? `${channel.name} ${"XYZ"[part]}` : channel.name;
        const field = h("input", { type: "number", step: "any", ariaLabel, onfocus: () => field.select() });
        field.onkeydown = (event) => {
            if (event.key === "Escape") field.value = rounded(channel.value[part]);
            if (event.key === "Enter" || event.key === "Escape") field.blur();
        };
        field.onchange = async () => {
            if (!field.value || !(await studio.apply(keyStep(channel, part, field.valueAsNumber))))
                field.value = rounded(channel.value[part]);
        };
        return field;
    });
    const slider =
        least === null || most === null
            ? null
            : h("input", {
                  type: "range",
                  min: String(least),
                  max: String(most),
                  step: String((most - least) / SLIDER_STEPS),
                  ariaLabel: `${channel.name} slider`,
                  oninput: () => {
                      isSliding = true;
                      fields[0].value = rounded(slider!.valueAsNumber);
                      edit.show(keyStep(channel, 0, slider!.valueAsNumber));
                  },
              });
    // A slider that comes back to where it started reports no change, but its preview has to end too.
    for (const type of ["change", "pointerup"])
        slider?.addEventListener(type, async () => {
            isSliding = false;
            if (!(await edit.finish())) show(channel);
        });
    const show = (now: Channel): void => {
        if (isSliding) return;
        for (const [part, field] of fields.entries())
            if (!field.matches(":focus") || !field.value) field.value = rounded(now.value[part]);
        if (slider) slider.valueAsNumber = now.value[0];
        channel = now;
    };
    return { element: h("div", "values", slider, ...fields), show };
}

function createRow(channel: Channel): Row {
    const choices = channel.attribute?.choices ?? [];
    const inner = choices.length ? createChoice(channel, choices) : createNumbers(channel);
    const toggleKey = (): unknown =>
        editSelection({
            op: key.classList.contains("keyed") ? "key remove" : "key set",
            channel: channel.name,
            at: String(studio.frame.value),
            ...onLayer(),
        });
    const key = button("◆", toggleKey, "icon", `Key or unkey ${channel.name}`);
    const title = [channel.name, channel.attribute?.help].filter(Boolean).join(": ");
    const label = h(
        "span",
        { title },
        channel.name === "ik" ? "IK blend" : titleOf(channel.name.replaceAll("_", " ") || " "),
    );
    const show = (now: Channel): void => {
        key.className = `icon key ${now.keyed ? "keyed" : now.animated ? "animated" : ""}`;
        inner.show(now);
    };
    return { element: h("div", "field", label, inner.element, key), show };
}

/** `attached` has buttons of its own, which keep the prop where it is. */
function listedChannels(node: NodeReading | undefined): Channel[] {
    const channels = node && !node.driven && !isHeld(node) ? node.channels : [];
    const listed = channels.filter(({ name, locked }) => !locked && name !== "visibility" && name !== "attached");
    const groups = [...new Set(listed.map((channel) => channel.attribute?.group ?? null))];
    return [...new Set([null, ...groups])].flatMap((group) =>
        listed.filter((channel) => (channel.attribute?.group ?? null) === group),
    );
}

export function createChannelBox(): HTMLElement {
    const element = h("div", "channel-box");
    let rows = new Map<string, Row>();
    let builtFor = "";
    follow([readings], () => {
        const node = lead();
        const channels = listedChannels(node);
        const layout = JSON.stringify([node?.name, channels.map(({ name, attribute }) => [name, attribute])]);
        if (layout !== builtFor) {
            builtFor = layout;
            rows = new Map(channels.map((channel) => [channel.name, createRow(channel)]));
            fill(
                element,
                ...channels.flatMap(({ name, attribute }, index) => [
                    attribute?.group !== channels[index - 1]?.attribute?.group &&
                        attribute?.group &&
                        h("h3", {}, attribute.group),
                    rows.get(name)!.element,
                ]),
            );
        }
        for (const [name, row] of rows) row.show(channelOf(node, name)!);
    });
    return element;
}
