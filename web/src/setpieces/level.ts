/** The level that is open, with its unsaved edits and their history. */
import { call, type Json, type Stamp, type Values } from "../api";
import { confirm, withConsent } from "../shell/dialogs";
import { Signal } from "../signal";
import * as studio from "../studio";
import type { Edit, Layout, LevelNode } from "./api";

export const LEVEL_SUFFIX = ".level.json";

export interface Level extends Layout {
    path: string;
}

interface Change {
    edits: Edit[];
    inverse: Edit[];
}

export const level = new Signal<Level | null>(null);
/** Whether it has the viewport and the keys, in place of the clip. */
export const isShown = new Signal(false);
/** A node's path. */
export const chosen = new Signal<string | null>(null);
/** Why the level could not be read again, which leaves `level` out of date. */
export const fault = new Signal<string | null>(null);
export const history = { done: [] as Change[], undone: [] as Change[], unsaved: [] as Edit[][] };

/** Of each file when it was first edited. */
let stamps: Record<string, Stamp> = {};
let queue: Promise<unknown> = Promise.resolve();

export const idOf = (node: LevelNode): string => node.path.slice(node.path.lastIndexOf("/") + 1);
export const nodeAt = (path: string | null): LevelNode | null =>
    level.value?.nodes.find((node) => node.path === path) ?? null;

/** The way to it in the file that lists it. */
export function keysOf(node: LevelNode): string[] {
    if (node.parent < 0) return [`${node.thing}s`, idOf(node)];
    return [level.value?.nodes[node.parent].thing === "setpiece" ? "timelines" : "entries", idOf(node)];
}

export function valueAt(file: string, keys: string[]): Json {
    let value: Json = level.value?.files[file] ?? null;
    for (const key of keys)
        value = value && typeof value === "object" && Object.hasOwn(value, key) ? (value as Values)[key] : null;
    return value;
}

export const stated = (node: LevelNode, ...keys: string[]): Json => valueAt(node.holder, [...keysOf(node), ...keys]);
export const setting = (node: LevelNode, key: string, value: Json): Edit => ({
    file: node.holder,
    keys: [...keysOf(node), key],
    value,
});

/** It and those that hold it, innermost first. */
export function lineOf(node: LevelNode | null): LevelNode[] {
    return node ? [node, ...lineOf(level.value?.nodes[node.parent] ?? null)] : [];
}

/** Each piece of work starts from what the one before has left. */
function inTurn(label: string, work: (it: Level) => Promise<unknown>): Promise<unknown> {
    const earlier = queue;
    return (queue = studio.attempt(label, () => earlier.then(() => level.value && work(level.value))));
}

async function read(path: string, unsaved: Edit[][]): Promise<Level> {
    const layout = await call("level", { path, edits: unsaved.flat() });
    const edited = new Set(history.unsaved.flat().map((edit) => edit.file));
    const before = level.value?.path === path ? level.value.stamps : {};
    stamps = Object.fromEntries(
        unsaved
            .flat()
            .map(({ file }) => [file, edited.has(file) ? stamps[file] : (before[file] ?? layout.stamps[file])]),
    );
    history.unsaved = unsaved;
    fault.value = null;
    return { ...layout, path };
}

function inverseOf({ file, keys }: Edit): Edit {
    const missing = keys.findIndex((_, index) => valueAt(file, keys.slice(0, index + 1)) === null);
    return missing < 0
        ? { file, keys, value: valueAt(file, keys) }
        : { file, keys: keys.slice(0, missing + 1), value: null };
}

/** One step of the history. */
export function edit(...edits: Edit[]): Promise<unknown> {
    return inTurn("Checking the level", async (it) => {
        const inverse = edits.map(inverseOf).reverse();
        const next = await read(it.path, [...history.unsaved, edits]);
        history.done.push({ edits, inverse });
        history.undone = [];
        level.value = next;
    });
}

/** What has been saved meanwhile is taken back by a further edit. */
export function stepThroughHistory(way: "undo" | "redo"): Promise<unknown> {
    return inTurn("Checking the level", async (it) => {
        const [from, to] = way === "undo" ? [history.done, history.undone] : [history.undone, history.done];
        const change = from.at(-1);
        if (!change) return;
        const [wanted, opposite] = way === "undo" ? [change.inverse, change.edits] : [change.edits, change.inverse];
        const { unsaved } = history;
        const next = await read(it.path, unsaved.at(-1) === opposite ? unsaved.slice(0, -1) : [...unsaved, wanted]);
        to.push(from.pop()!);
        level.value = next;
    });
}

export function refresh(): Promise<unknown> {
    return inTurn("Checking the level", async (it) => {
        try {
            level.value = await read(it.path, history.unsaved);
        } catch (error) {
            fault.value = studio.errorText(error);
        }
    });
}

export function save(): Promise<unknown> {
    return inTurn("Saving", async ({ path }) => {
        const edits = history.unsaved.flat();
        const saved =
            edits.length && (await withConsent((overwrite) => call("level_save", { path, edits, stamps, overwrite })));
        if (!saved) return;
        history.unsaved = [];
        level.value = await read(path, []);
        await studio.refreshFiles();
        studio.tell(
            { kind: "note", text: `Saved ${[...new Set(edits.map((each) => each.file))].join(", ")}` },
            ...saved.notes,
        );
    });
}

async function mayLeave(): Promise<boolean> {
    await queue;
    return (
        !history.unsaved.length ||
        confirm("Unsaved edits", `${level.value?.path} has edits that were not saved.`, "Discard")
    );
}

function replaceLevel(next: Level | null): void {
    Object.assign(history, { done: [], undone: [], unsaved: [] });
    chosen.value = fault.value = null;
    level.value = next;
}

export async function open(path: string): Promise<void> {
    if (path === level.value?.path) await refresh();
    else if (await mayLeave()) await studio.attempt(`Opening ${path}`, async () => replaceLevel(await read(path, [])));
    if (path === level.value?.path) isShown.value = true;
}

export async function close(): Promise<void> {
    if (!(await mayLeave())) return;
    isShown.value = false;
    replaceLevel(null);
}
