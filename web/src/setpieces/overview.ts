/** The level's set pieces and triggers, the checker's findings, and its light in the status bar. */
import { button, emptyState, fileName, fill, h, VirtualList } from "../dom";
import { commandButton } from "../shell/commands";
import { showPanel } from "../shell/dock";
import { follow } from "../signal";
import type { LevelNode } from "./api";
import { fireAndPlay } from "./drawing";
import { chosen, fault, history, idOf, isShown, level } from "./level";
import { isLive } from "./live";

const MOST_LISTED_PROBLEMS = 200;

function rowOf(node: LevelNode): HTMLElement {
    const isFaulty = level.value?.problems.some(
        (each) => each.severity === "error" && `${each.path}/`.startsWith(`${node.path}/`),
    );
    return h(
        "div",
        {
            className: "row",
            role: "option",
            ariaLabel: node.path,
            ariaSelected: String(node.path === chosen.value),
            style: `padding-left: ${node.parent < 0 ? 8 : 22}px`,
            onclick: (event) => event.target instanceof HTMLButtonElement || (chosen.value = node.path),
        },
        h("span", { className: "dot", dataset: { kind: node.kind } }),
        h("span", `name ${isFaulty ? "note error" : ""}`, idOf(node)),
        h("span", "detail", node.file && fileName(node.file)),
        node.thing === "trigger" && button("▶", () => fireAndPlay(node.path), "icon", `Fire ${node.path}`),
    );
}

export function createOverview(): HTMLElement {
    const list = new VirtualList(rowOf);
    const [undo, redo, save] = ["Undo", "Redo", "Save"].map((label) =>
        commandButton(`level:${label.toLowerCase()}`, label),
    );
    const live = commandButton("level:live", "Live");
    const problems = h("div", { className: "level-problems", role: "log" });
    const adders = [
        commandButton("level:place", "+ Set piece"),
        commandButton("level:trigger", "+ Trigger"),
        commandButton("level:report", "Report"),
    ];
    const body = h(
        "div",
        "stack",
        h("div", "bar", undo, redo, save, live),
        list.element,
        problems,
        h("div", "bar chips", ...adders),
    );
    const empty = emptyState("Double-click a .level.json file in the project, or make one with the wizard.");
    follow([level, chosen, fault, isLive], () => {
        const it = level.value;
        [body.hidden, empty.hidden] = [!it, !!it];
        [undo.disabled, redo.disabled, save.disabled] = [
            !history.done.length,
            !history.undone.length,
            !history.unsaved.length,
        ];
        save.classList.toggle("primary", !save.disabled);
        live.ariaPressed = String(isLive.value);
        list.show(it?.nodes.filter((node) => node.parent < 0 || it.nodes[node.parent].parent < 0) ?? []);
        fill(
            problems,
            fault.value && h("p", "note error", fault.value),
            ...(it?.problems.slice(0, MOST_LISTED_PROBLEMS) ?? []).map(({ severity, path, text }) =>
                h(
                    "p",
                    `note ${severity}`,
                    path && button(path, () => (chosen.value = path), "link"),
                    path && " ",
                    text,
                ),
            ),
        );
    });
    return h("div", "stack", empty, body);
}

export function createLight(): HTMLElement {
    const light = button("", () => ((isShown.value = true), showPanel("level")), "", "Show the level");
    follow([level, fault], () => {
        const it = level.value;
        const errors = (it?.problems.filter((each) => each.severity === "error").length ?? 0) + (fault.value ? 1 : 0);
        light.hidden = !it;
        light.className = `level-light ${errors ? "red" : "green"}`;
        light.ariaLabel = null;
        light.textContent = `${fileName(it?.path ?? "")}${history.unsaved.length ? " •" : ""}: ${errors ? `red, ${errors} to fix` : "green"}`;
    });
    return light;
}
