/** The scene's nodes as a tree. */
import type { SceneNode } from "../api";
import { emptyState, h, matcher, VirtualList } from "../dom";
import { addPanel } from "../shell/dock";
import { follow } from "../signal";
import * as studio from "../studio";

interface Row {
    node: SceneNode;
    depth: number;
}

function treeOf(nodes: SceneNode[]): Row[] {
    const children = new Map<number, number[]>();
    nodes.forEach((node, index) =>
        (children.get(node.parent) ?? children.set(node.parent, []).get(node.parent))?.push(index),
    );
    const below = (parent: number, depth: number): Row[] =>
        (children.get(parent) ?? []).flatMap((index) => [{ node: nodes[index], depth }, ...below(index, depth + 1)]);
    return below(-1, 0);
}

function createOutliner(): HTMLElement {
    const search = h("input", { type: "search", placeholder: "Search", ariaLabel: "Search the nodes" });
    const empty = emptyState("Open a clip to see its nodes.");
    const list = new VirtualList<Row>(({ node, depth }) =>
        h(
            "div",
            {
                className: `row ${node.side ?? ""}`,
                role: "option",
                title: node.name,
                ariaSelected: String(studio.selection.value.includes(node.label)),
                style: `padding-left: ${8 + 8 * (search.value ? 0 : depth)}px`,
                onclick: (event) => studio.select(node.label, event.shiftKey || event.ctrlKey),
            },
            h("span", `dot ${node.kind}`),
            h("span", "name", node.name || node.label),
        ),
    );
    const draw = (): void => {
        const fits = matcher(search.value);
        empty.hidden = !!studio.shown.value;
        list.show(treeOf(studio.shown.value?.scene.nodes ?? []).filter((row) => fits(row.node.name)));
    };
    search.oninput = draw;
    follow([studio.shown], draw);
    studio.selection.watch(() => list.draw());
    return h("div", "stack", h("div", "bar", search), empty, list.element);
}

addPanel({
    id: "outliner",
    title: "Nodes",
    detail: "The scene's tree",
    side: "left",
    group: "Window",
    create: createOutliner,
});
