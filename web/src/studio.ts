/** What is open, shown and selected, and the edits that change it. Every panel works from here. */
import { ApiError, call, type Document, type Note, type Outcome, type Project, type Step } from "./api";
import { Clip } from "./clip";
import { coalesced, Signal } from "./signal";

export interface Message {
    kind: Note["kind"] | "error";
    text: string;
}

export const project = new Signal<Project | null>(null);
export const files = new Signal<string[]>([]);
/** Those that are selected in the browser. */
export const chosenFiles = new Signal<string[]>([]);
export const documents = new Signal<Document[]>([]);
export const current = new Signal<Document | null>(null);
/** The current document as it stands, and as a tool would leave it. */
export const applied = new Signal<Clip | null>(null);
export const previewed = new Signal<Clip | null>(null);
/** The second of those if there is one, and else the first. */
export const shown = new Signal<Clip | null>(null);
export const frame = new Signal(0);
/** The part that plays, and that tools offer to work on; null for the whole take. */
export const range = new Signal<[number, number] | null>(null);
/** Nodes' labels, which outlast an edit. */
export const selection = new Signal<string[]>([]);
export const messages = new Signal<Message[]>([]);
export const busy = new Signal<string[]>([]);

const KEPT_MESSAGES = 500;
let takeName: string | null = null;

export function tell(...added: Message[]): void {
    if (added.length) messages.value = [...messages.value, ...added].slice(-KEPT_MESSAGES);
}

export function errorText(error: unknown): string {
    return error instanceof Error ? error.message : String(error);
}

/** Shows that work is under way, and reports its failure, after which it gives null. */
export async function attempt<T>(label: string, work: () => Promise<T>): Promise<T | null> {
    busy.value = [...busy.value, label];
    try {
        return await work();
    } catch (error) {
        tell({ kind: "error", text: errorText(error) });
        return null;
    } finally {
        busy.value = busy.value.toSpliced(busy.value.indexOf(label), 1);
    }
}

function show(): void {
    const clip = previewed.value ?? applied.value;
    if (clip) frame.value = clip.hold(frame.value);
    shown.value = clip;
}

applied.watch(show);
previewed.watch(show);

export function selectedNodes(clip: Clip): number[] {
    return selection.value
        .map((label) => clip.scene.nodes.findIndex((node) => node.label === label))
        .filter((node) => node >= 0);
}

export function select(label: string | null, toggles: boolean): void {
    const others = toggles ? selection.value.filter((each) => each !== label) : [];
    selection.value =
        label === null || (toggles && others.length < selection.value.length) ? others : [...others, label];
}

export async function refreshFiles(): Promise<void> {
    const { paths } = await call("files", {});
    if (paths.length !== files.value.length || paths.some((path, index) => path !== files.value[index]))
        files.value = paths;
}

const reload = coalesced(async () => {
    const wanted = current.value;
    const clip = wanted && (await Clip.load(wanted.state, takeName, frame.value));
    if (current.value?.state !== wanted?.state) return;
    takeName = clip?.take?.name ?? takeName;
    const wasTold = (note: Note): boolean => !!applied.value?.scene.notes.some((each) => each.text === note.text);
    tell(...(clip?.scene.notes ?? []).filter((note) => !wasTold(note)));
    applied.value = clip;
    previewed.value = null;
});

/** Makes it the current one. */
export async function adopt(document: Document): Promise<void> {
    const place = documents.value.findIndex((each) => each.id === document.id);
    documents.value = place < 0 ? [...documents.value, document] : documents.value.with(place, document);
    if (current.value?.id !== document.id) {
        range.value = null;
        selection.value = [];
        frame.value = -Infinity;
    }
    current.value = document;
    await reload();
}

export async function openFile(path: string, take: string | null = null, at: number | null = null): Promise<void> {
    await attempt(`Opening ${path}`, async () => {
        const { document, notes } = await call("open", { path });
        tell(...notes);
        takeName = take;
        await adopt(document);
        if (at !== null && shown.value) frame.value = shown.value.hold(at);
    });
}

export async function closeDocument(id: number): Promise<void> {
    await call("close", { document: id });
    documents.value = documents.value.filter((each) => each.id !== id);
    if (current.value?.id !== id) return;
    current.value = null;
    const next = documents.value.at(-1);
    await (next ? adopt(next) : reload());
}

export async function chooseTake(name: string): Promise<void> {
    takeName = name;
    range.value = null;
    await attempt("Loading the take", reload);
}

/** The take on screen, for a step that is to change no other. */
export function shownTake(): string | null {
    return applied.value?.take ? `#${applied.value.takeIndex}` : null;
}

function requireDocument(): Document {
    if (!current.value) throw new ApiError("Open a clip first.", "usage");
    return current.value;
}

let latestPreview = 0;

/** Shows what the steps would give, and keeps nothing. A failure is the caller's to show. */
export async function preview(steps: Step[]): Promise<Outcome> {
    const document = requireDocument();
    const turn = ++latestPreview;
    const outcome = await call("preview", { document: document.id, steps });
    const clip = await Clip.load(outcome.state, takeName, frame.value);
    if (turn === latestPreview && current.value?.state === document.state) previewed.value = clip;
    return outcome;
}

export function endPreview(): void {
    latestPreview++;
    previewed.value = null;
}

/** One edit that can be undone. A failure is reported, and gives null. */
export async function apply(...steps: Step[]): Promise<Outcome | null> {
    return attempt(`Running ${steps[0].op}`, async () => {
        const outcome = await call("apply", { document: requireDocument().id, steps });
        latestPreview++;
        tell(...outcome.notes);
        await adopt(outcome.document);
        return outcome;
    });
}

/** A report on the document as it stands. */
export async function ask(...steps: Step[]): Promise<Outcome> {
    return call("ask", { state: requireDocument().state, steps });
}

export async function stepThroughHistory(way: "undo" | "redo"): Promise<void> {
    const document = current.value;
    if (!document || !(way === "undo" ? document.done : document.undone).length) return;
    await attempt(way, async () => adopt((await call(way, { document: document.id })).document));
}
