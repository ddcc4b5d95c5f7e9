/** Mirror's body parts as buttons, each with a lane on the time slider for its ranges. */
import { button, h } from "../dom";
import { type Lane, lanes } from "../view/lanes";
import { titleOf } from "./form";
import { type Tool, toolExtras } from "./tool";

const PARTS = [
    "body",
    "upper-body",
    "lower-body",
    "head",
    "arms",
    "left-arm",
    "right-arm",
    "legs",
    "left-leg",
    "right-leg",
];

type Parts = Map<string, Lane["ranges"]>;

function partsOf(tool: Tool): Parts {
    const texts = (tool.form.values().part ?? []) as string[];
    return new Map(
        texts.map((text) => {
            const spans = [...text.matchAll(/(-?\d+)\.\.(-?\d+)/g)].map((match): [number, number] => [
                Number(match[1]),
                Number(match[2]),
            ]);
            return [text.split("=")[0], spans];
        }),
    );
}

function createParts(tool: Tool): HTMLElement {
    const store = (parts: Parts): void => {
        tool.form.set(
            "part",
            [...parts].map(([part, spans]) =>
                spans.length ? `${part}=${spans.map((span) => span.join("..")).join(",")}` : part,
            ),
        );
        draw();
        tool.changed();
    };
    const toggle = (part: string): void => {
        const parts = partsOf(tool);
        if (!parts.delete(part)) parts.set(part, []);
        store(parts);
    };
    const buttons = PARTS.map((part) => button(titleOf(part), () => toggle(part)));
    const draw = (): void => {
        const parts = partsOf(tool);
        buttons.forEach((each, index) => (each.ariaPressed = String(parts.has(PARTS[index]))));
        lanes.value = [...(tool.isShown.value ? parts : [])].map(([part, ranges]) => ({
            label: titleOf(part),
            ranges,
            change: (changed) => store(partsOf(tool).set(part, changed)),
        }));
    };
    tool.isShown.watch(draw);
    tool.form.element.addEventListener("input", draw);
    return h(
        "div",
        {},
        h("div", "chips", ...buttons),
        h("p", "hint", "Drag in a part's lane under the time slider to mirror it only there."),
    );
}

toolExtras.set("mirror", createParts);
