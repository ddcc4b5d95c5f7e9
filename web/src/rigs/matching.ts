/** Changes that keep the pose: IK and FK, holding a prop or letting go, and the rotation order. */
import type { Step } from "../api";
import { button, fill, h } from "../dom";
import { addCommand } from "../shell/commands";
import { choose } from "../shell/dialogs";
import { follow } from "../signal";
import * as studio from "../studio";
import { fromHereOn, onLayer, selected } from "./editing";
import { lead, readings } from "./reading";

const WHEN_HELP = "Keeps the pose, from this frame on or over the range";

interface OrderReport {
    order: string;
    suggested: string;
    orders: Record<string, { degrees_from_lock: number }>;
}

function throwSwitch(step: Step): unknown {
    return studio.apply({ ...step, ...fromHereOn(), ...onLayer() });
}

function match(attribute: string, to: string): unknown {
    if (!selected().length) return studio.tell({ kind: "warning", text: "Select a control of the limb first." });
    return throwSwitch({ op: "rig match", control: selected(), attribute, to });
}

function holdProp(op: "rig attach" | "rig detach"): unknown {
    const prop = lead()?.prop;
    if (!prop) return studio.tell({ kind: "warning", text: "Select a control of the prop first." });
    return throwSwitch(
        op === "rig attach" ? { op, prop: prop.rig, namespace: prop.namespace } : { op, prop: prop.namespace },
    );
}

async function chooseOrder(): Promise<void> {
    const nodes = selected();
    if (!nodes.length) return studio.tell({ kind: "warning", text: "Select a control or a joint first." });
    const outcome = await studio.attempt("Comparing the orders", () =>
        studio.ask({ op: "rotation-order", node: nodes }),
    );
    const reports = outcome?.result.nodes as unknown as OrderReport[] | undefined;
    if (!reports?.length) return;
    const orders = Object.keys(reports[0].orders).map((to) => {
        const margin = Math.min(...reports.map((report) => report.orders[to].degrees_from_lock));
        const isSuggested = reports.every((report) => report.suggested === to);
        const remarks = [
            `${Math.round(margin)}° from gimbal lock`,
            reports.every((report) => report.order === to) && "present",
            isSuggested && "suggested",
        ];
        return { to, label: to, detail: remarks.filter(Boolean).join(", "), rank: isSuggested ? Infinity : margin };
    });
    const each = { to: "best", label: "The suggested order of each", detail: "", rank: Infinity };
    const choices = [...(reports.length > 1 ? [each] : []), ...orders.sort((a, b) => b.rank - a.rank)];
    const chosen = await choose("Rotation order", choices);
    if (chosen) await studio.apply({ op: "rotation-order", node: nodes, to: chosen.to });
}

function pair(label: string, sides: string[], value: number, press: (side: number) => unknown): HTMLElement {
    const buttons = sides.map((side, index) =>
        Object.assign(
            button(side, () => press(index)),
            { ariaPressed: String(value === index), ariaLabel: side, title: WHEN_HELP },
        ),
    );
    return h("div", "field", h("span", {}, label), h("div", "values", ...buttons));
}

export function createMatching(): HTMLElement {
    const element = h("div", "matching");
    let builtFor = "";
    follow([readings], () => {
        const node = lead()?.driven ? undefined : lead();
        const turns = node?.channels.some(({ name, locked }) => name === "rotate" && !locked);
        const layout = JSON.stringify([node?.switches, node?.prop, node?.order, turns]);
        if (layout === builtFor) return;
        builtFor = layout;
        const switches = (node?.switches ?? []).map(({ attribute, value }) => {
            const sides = attribute === "ik" ? ["FK", "IK"] : ["Off", "On"];
            const label = attribute === "ik" ? "Match to" : `Match ${attribute}`;
            return pair(label, sides, value, (side) => match(attribute, sides[side].toLowerCase()));
        });
        const order = Object.assign(button(`${node?.order} …`, chooseOrder), { ariaLabel: "Rotation order" });
        fill(
            element,
            ...switches,
            node?.prop &&
                pair("Prop", ["Detach", "Attach"], Number(node.prop.attached), (side) =>
                    holdProp(side ? "rig attach" : "rig detach"),
                ),
            turns && h("div", "field", h("span", {}, "Rotation order"), h("div", "values", order)),
        );
    });
    return element;
}

addCommand({ id: "rig:to-ik", label: "Match the limb to IK", run: () => match("ik", "ik") });
addCommand({ id: "rig:to-fk", label: "Match the limb to FK", run: () => match("ik", "fk") });
addCommand({ id: "rig:attach", label: "Attach the prop again", run: () => holdProp("rig attach") });
addCommand({ id: "rig:detach", label: "Detach the prop", run: () => holdProp("rig detach") });
addCommand({ id: "rig:order", label: "Choose the rotation order", run: chooseOrder });
