/** Adds set pieces, triggers and entries to the level, and removes them. */
import type { Values } from "../api";
import { fileName } from "../dom";
import { askForText, choose } from "../shell/dialogs";
import * as studio from "../studio";
import type { Edit, LevelNode } from "./api";
import { lookedAt } from "./drawing";
import { chosen, edit, keysOf, level, lineOf, nodeAt, setting, stated, valueAt } from "./level";

const TIMELINE_SUFFIX = ".timeline.json";
const stemOf = (path: string): string => fileName(path).split(".")[0].toLowerCase();

/** As the file `holder` has to name it. */
export function relativeTo(holder: string, path: string): string {
    const [from, to] = [holder.split("/").slice(0, -1), path.split("/")];
    while (from.length && from[0] === to[0]) for (const parts of [from, to]) parts.shift();
    return [...from.map(() => ".."), ...to].join("/");
}

async function chooseFile(title: string, pattern: RegExp): Promise<string | null> {
    const paths = new Set([...studio.files.value, ...Object.keys(level.value?.files ?? {})]);
    const fitting = [...paths].filter((path) => pattern.test(path)).map((label) => ({ label }));
    return (await choose(title, fitting))?.label ?? null;
}

/** Under the first free id that starts with `stem`. `parent` is null for the level. */
async function add(
    parent: LevelNode | null,
    list: string,
    stem: string,
    value: Values,
    ...more: Edit[]
): Promise<void> {
    const [file, prefix] = parent ? [parent.file!, `${parent.path}/`] : [level.value!.path, ""];
    let id = stem;
    for (let number = 2; nodeAt(prefix + id) || valueAt(file, [list, id]); number++) id = `${stem}_${number}`;
    await edit(...more, { file, keys: [list, id], value });
    chosen.value = prefix + id;
}

export async function placeSetPiece(): Promise<void> {
    const file = level.value && (await chooseFile("Choose a set piece", /\.setpiece\.json$/i));
    if (file)
        await add(null, "setpieces", stemOf(file), { file: relativeTo(level.value!.path, file), position: lookedAt() });
}

/** It starts the set piece that is selected. */
export async function placeTrigger(): Promise<void> {
    const piece = lineOf(nodeAt(chosen.value)).find((node) => node.thing === "setpiece");
    const value = { position: lookedAt().with(1, 2), size: [4, 4, 4], starts: piece ? [piece.path] : [] };
    if (level.value) await add(null, "triggers", piece ? `${piece.path}_trigger` : "trigger", value);
}

async function addNewTimeline(parent: LevelNode, time: number): Promise<void> {
    const name = await askForText("Name of the new timeline", "effects", "Add");
    if (!name) return;
    const file = parent.file!.replace(/[^/]*$/, "") + name + TIMELINE_SUFFIX;
    if (studio.files.value.includes(file) || level.value?.files[file])
        return studio.tell({ kind: "error", text: `${file}: it exists already` });
    const value = { kind: "timeline", file: name + TIMELINE_SUFFIX, time };
    await add(parent, "entries", stemOf(file), value, { file, keys: ["entries"], value: {} });
}

export async function addEntry(parent: LevelNode, time: number): Promise<void> {
    const { entries, events } = level.value!.definitions;
    const put = (stem: string, value: Values): Promise<void> => add(parent, "entries", stem, { ...value, time });
    const instance = async (kind: string, pattern: RegExp): Promise<void> => {
        const file = await chooseFile(`Choose the ${kind}`, pattern);
        if (file) await put(stemOf(file), { kind, file: relativeTo(parent.file!, file) });
    };
    const choice = await choose(`Add to ${parent.path}`, [
        { label: "animation", detail: "An exported asset", run: () => instance("animation", /\.(fbx|glb|gltf)$/i) },
        { label: "timeline", detail: "Nest one that exists", run: () => instance("timeline", /\.timeline\.json$/i) },
        { label: "new timeline", detail: "Nest an empty one", run: () => addNewTimeline(parent, time) },
        ...entries.map(({ name }) => ({
            label: name,
            detail: "Effect",
            run: () => put(name, { kind: name, duration: 1 }),
        })),
        ...events.map(({ name }) => ({
            label: name,
            detail: "Event",
            run: () => put(name.toLowerCase(), { kind: "event", event: name }),
        })),
    ]);
    await choice?.run();
}

/** A set piece also leaves the triggers that start it. */
export async function removeChosen(): Promise<void> {
    const node = nodeAt(chosen.value);
    if (!node || node.clip_event) return;
    const unlinked = level.value!.nodes.flatMap((trigger) => {
        const starts = trigger.thing === "trigger" && stated(trigger, "starts");
        return Array.isArray(starts) && starts.includes(node.path)
            ? [
                  setting(
                      trigger,
                      "starts",
                      starts.filter((path) => path !== node.path),
                  ),
              ]
            : [];
    });
    chosen.value = level.value!.nodes[node.parent]?.path ?? null;
    await edit({ file: node.holder, keys: keysOf(node), value: null }, ...unlinked);
}
