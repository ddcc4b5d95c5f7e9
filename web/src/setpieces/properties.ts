/** The form of what is selected. Parameters take their types and ranges from the game's definitions. */
import { type Child, emptyState, fileName, fill, h } from "../dom";
import { commandButton } from "../shell/commands";
import { follow } from "../signal";
import type { LevelNode, Param } from "./api";
import { createField, type Field, type FieldDef } from "./fields";
import { chosen, keysOf, type Level, level, lineOf, nodeAt, stated } from "./level";

type Member = [key: string, label: string, type: FieldDef["type"], usual: FieldDef["usual"], choices?: string[]];
type Section = [title: string, fields: FieldDef[]];

const PLACE: Member[] = [
    ["position", "Position (m)", "vector", 0],
    ["rotation", "Rotation (°)", "vector", 0],
];
const SCALE: Member = ["scale", "Scale", "float", 1];
const HIDDEN: Member = ["hidden", "Starts hidden", "bool", false];
const TIME: Member = ["time", "Time (s)", "float", 0];
const INSTANCE: Member[] = [["file", "File", "string", null], ...PLACE, SCALE, ["speed", "Speed", "float", 1]];
const CONTENT: Record<string, Member[]> = {
    setpiece: [
        ["repeatable", "Repeatable", "bool", false],
        ["ai_can_trigger", "AI can trigger", "bool", true],
        ["route_changing", "Route changing", "bool", false],
        ["opens_shortcut", "Opens a shortcut", "bool", false],
        ["power_level", "Power level", "int", 0],
    ],
    timeline: [
        ["duration", "Duration (s)", "float", "all its entries"],
        ["loop", "Loop", "bool", false],
    ],
};

/** How `from` names each node that fits: from the innermost timeline or set piece that holds both. */
function references(it: Level, from: LevelNode, kinds: string[]): string[] {
    const scopes = lineOf(from).slice(1);
    return it.nodes
        .filter(
            (node) =>
                !node.clip_event &&
                (!kinds.length || kinds.includes(node.thing) || kinds.includes(node.kind.toLowerCase())),
        )
        .map(({ path }) =>
            path.slice((scopes.find((scope) => path.startsWith(`${scope.path}/`))?.path.length ?? -1) + 1),
        );
}

function membersOf(it: Level, node: LevelNode): Member[] {
    if (node.thing === "setpiece") return INSTANCE;
    if (node.thing === "trigger")
        return [
            ...PLACE,
            ["size", "Size (m)", "vector", 1],
            ["enabled", "Enabled", "bool", true],
            ["starts", "Starts", "list", "", references(it, node, ["setpiece"])],
        ];
    if (node.thing === "timeline")
        return [keysOf(node)[0] === "entries" ? TIME : ["autoplay", "Autoplay", "bool", false], ...INSTANCE, HIDDEN];
    if (node.kind === "event") return [TIME, HIDDEN];
    if (node.kind === "animation") {
        const clips = stated(node, "clips");
        const hasTimes = Array.isArray(clips) && clips.some((clip) => typeof clip !== "string");
        const list: Member = ["clips", "Clips", "list", it.assets[node.asset]?.clips.join(", ") ?? ""];
        return [TIME, ...INSTANCE, ...(hasTimes ? [] : [list]), ["blend", "Blend (s)", "float", 0.25], HIDDEN];
    }
    const on = String(stated(node, "on"));
    const carrier = [
        ...lineOf(node)
            .slice(1)
            .map((scope) => nodeAt(`${scope.path}/${on}`)),
        nodeAt(on),
    ].find(Boolean);
    return [
        TIME,
        ["duration", "Duration (s)", "float", node.kind === "debris" ? "at once" : "endless"],
        ["on", "Rides on", "node", "", references(it, node, ["animation"])],
        ["bone", "Bone", "string", "", (carrier && it.assets[carrier.asset]?.bones) ?? []],
        ...PLACE,
        SCALE,
        HIDDEN,
    ];
}

function paramsOf(it: Level, node: LevelNode): Param[] {
    const [list, name] =
        node.kind === "event" ? [it.definitions.events, stated(node, "event")] : [it.definitions.entries, node.kind];
    return list.find((each) => each.name === name)?.params ?? [];
}

function sectionsOf(it: Level, node: LevelNode): Section[] {
    const bound = (file: string, way: string[], members: Member[]): FieldDef[] =>
        members.map(([key, label, type, usual, choices]) => ({
            file,
            keys: [...way, key],
            label,
            type,
            usual,
            choices,
        }));
    const params = paramsOf(it, node).map((param): FieldDef => ({
        file: node.holder,
        keys: [...keysOf(node), "params", param.name],
        label: param.display_name,
        type: param.type,
        usual: param.default,
        min: param.min,
        max: param.max,
        choices: param.type === "node" ? references(it, node, param.kinds) : undefined,
    }));
    const hasContent = node.file && node.thing !== "entry" && it.files[node.file];
    return [
        [String(stated(node, "event") ?? "Parameters"), params],
        [fileName(node.holder), bound(node.holder, keysOf(node), membersOf(it, node))],
        [fileName(node.file ?? ""), hasContent ? bound(node.file!, [], CONTENT[node.thing]) : []],
    ];
}

function notesOn(it: Level, node: LevelNode): Child[] {
    const sharers = it.nodes.filter((each) => each.file === node.holder).length;
    const overrider = lineOf(node).find((above) => stated(above, "overrides", node.path.slice(above.path.length + 1)));
    return [
        ...it.problems
            .filter((each) => each.path === node.path)
            .map((each) => h("p", `note ${each.severity}`, each.text)),
        sharers > 1 && h("p", "hint", `An edit changes all ${sharers} instances of ${fileName(node.holder)}.`),
        overrider && h("p", "note warning", `${overrider.holder} overrides parameters of this instance.`),
    ];
}

export function createProperties(): HTMLElement {
    const [element, notes] = [h("div", "scroll level-form"), h("div")];
    let [shape, fields] = ["-", [] as Field[]];
    follow([level, chosen], () => {
        const [it, node] = [level.value, nodeAt(chosen.value)];
        const sections = it && node && !node.clip_event ? sectionsOf(it, node).filter(([, defs]) => defs.length) : [];
        // The same form stays, so that the focus does too.
        if (shape !== (shape = JSON.stringify([node?.path, sections]))) {
            const made = sections.map(([title, defs]) => [title, defs.map(createField)] as const);
            fields = made.flatMap(([, own]) => own);
            if (!node || !made.length)
                fill(
                    element,
                    emptyState(node ? "This event comes with its clip." : "Select a set piece, a trigger or an entry."),
                );
            else
                fill(
                    element,
                    h(
                        "div",
                        "level-title",
                        h("b", {}, node.path),
                        h("span", "hint", node.kind),
                        commandButton("level:remove", "Delete"),
                    ),
                    ...made.flatMap(([title, own]) => [h("h3", {}, title), ...own.map((field) => field.element)]),
                    notes,
                );
        }
        for (const field of fields) field.refresh();
        fill(notes, ...(it && node ? notesOn(it, node) : []));
    });
    return element;
}
