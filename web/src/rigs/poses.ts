/** The pose library. A click applies a pose, and a drag across its picture blends it in. */
import { call, type Step } from "../api";
import { button, drag, emptyState, fill, h, matcher } from "../dom";
import { addCommand, commandButton } from "../shell/commands";
import { askForText, withConsent } from "../shell/dialogs";
import { addPanel, showPanel } from "../shell/dock";
import { coalesced, follow, Signal } from "../signal";
import * as studio from "../studio";
import { mediaOf } from "../tools/outcome";
import { inTake, LiveEdit, onLayer, selected, when } from "./editing";

const LIBRARY = "poses";
const CLICK_PIXELS = 4;
const BLEND_PIXELS = 160;

interface Pose {
    name: string;
    path: string;
    thumbnail: string | null;
    note: string;
    nodes: string[];
}

const isMirrored = new Signal(false);
const onlySelected = new Signal(false);
/** Counts the saves, since one that replaces a pose changes no file's name. */
const saves = new Signal(0);

const selectionIfAny = (): { node?: string[] } => (selected().length ? { node: selected() } : {});

function applyStep(pose: Pose, weight: number): Step {
    const part = onlySelected.value ? selectionIfAny() : {};
    return {
        op: "pose apply",
        pose: pose.path,
        weights: [weight],
        mirror: isMirrored.value,
        ...part,
        ...when(),
        ...onLayer(),
    };
}

async function savePose(): Promise<void> {
    const document = studio.current.value;
    if (!document) return studio.tell({ kind: "warning", text: "Open a clip first." });
    const steps = [{ op: "pose save", at: String(studio.frame.value), ...selectionIfAny(), ...inTake() }];
    const name = await askForText(
        `Save the pose of ${selected().length ? "the selection" : "everything"} as`,
        "",
        "Save",
    );
    if (!name) return;
    const output = `${LIBRARY}/${name}.pose.json`;
    await studio.attempt("Saving the pose", async () => {
        const saved = await withConsent((overwrite) =>
            call("ask", { state: document.state, steps, output, overwrite }),
        );
        if (!saved) return;
        studio.tell(...saved.notes, { kind: "note", text: `Saved ${output}` });
        await studio.refreshFiles();
        saves.value++;
        showPanel("poses");
    });
}

function createTile(pose: Pose): HTMLElement {
    const [caption, edit] = [h("span", {}, pose.name), new LiveEdit()];
    const title = [pose.name, pose.note, `${pose.nodes.length} nodes`].filter(Boolean).join("\n");
    const tile = h("button", { className: "pose", ariaLabel: pose.name, title }, caption);
    let hasBlended = false;
    tile.ondragstart = (event) => event.preventDefault();
    tile.onclick = () => (hasBlended ? undefined : studio.apply(applyStep(pose, 1)));
    tile.onkeydown = () => void (hasBlended = false);
    tile.onpointerdown = (start) => {
        let weight = 0;
        const blend = (event: PointerEvent): void => {
            hasBlended ||= Math.abs(event.x - start.x) > CLICK_PIXELS;
            if (!hasBlended) return;
            weight = Math.round(100 * Math.min(Math.max((event.x - start.x) / BLEND_PIXELS, 0), 1)) / 100;
            caption.textContent = `${Math.round(100 * weight)}%`;
            if (weight) edit.show(applyStep(pose, weight));
            else edit.cancel();
        };
        hasBlended = false;
        if (start.button === 0) drag(start, blend, () => ((caption.textContent = pose.name), void edit.finish()));
    };
    return tile;
}

function toggle(label: string, help: string, signal: Signal<boolean>): HTMLElement {
    const made = button(label, () => (signal.value = !signal.value), "", help);
    follow([signal], () => (made.ariaPressed = String(signal.value)));
    return made;
}

async function listPoses(): Promise<Pose[]> {
    if (!studio.files.value.some((path) => path.startsWith(`${LIBRARY}/`))) return [];
    const outcome = await studio.attempt("Listing the poses", () =>
        call("job", { input: LIBRARY, steps: [{ op: "pose list" }] }),
    );
    studio.tell(...(outcome?.notes ?? []));
    return (outcome?.result.poses ?? []) as unknown as Pose[];
}

function createLibrary(isShown: Signal<boolean>): HTMLElement {
    const search = h("input", { type: "search", placeholder: "Search", ariaLabel: "Search the poses" });
    const [grid, empty] = [h("div", "pose-grid"), emptyState("")];
    let poses = new Map<Element, Pose>();
    const pictures = new IntersectionObserver((entries) => {
        for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
            const picture = mediaOf(poses.get(target)?.thumbnail ?? "");
            if (picture) target.prepend(picture);
            pictures.unobserve(target);
        }
    });
    const filter = (): void => {
        const fits = matcher(search.value);
        const shown = [...poses].filter(([, pose]) => fits(`${pose.name} ${pose.note}`));
        fill(grid, ...shown.map(([tile]) => tile));
        empty.hidden = shown.length > 0;
        empty.textContent = poses.size ? "No pose fits." : `Poses that you save go into the folder "${LIBRARY}".`;
    };
    const load = coalesced(async () => {
        if (!isShown.value) return;
        const listed = await listPoses();
        pictures.disconnect();
        for (const tile of poses.keys()) URL.revokeObjectURL(tile.querySelector("img")?.src ?? "");
        poses = new Map(listed.map((pose) => [createTile(pose), pose]));
        for (const tile of poses.keys()) pictures.observe(tile);
        filter();
    });
    search.oninput = filter;
    follow([studio.files, saves, isShown], () => void load());
    return h(
        "div",
        "stack",
        h("div", "bar", search, commandButton("pose:save", "Save pose…")),
        h(
            "div",
            "bar pose-options",
            toggle("Mirrored", "Apply each pose's mirror image", isMirrored),
            toggle("Selected only", "Apply poses to the selection alone", onlySelected),
            commandButton("pose:flip", "Flip"),
        ),
        h("div", "scroll", grid, empty),
        h("div", "hint foot", "Click to apply. Drag right to blend in."),
    );
}

addPanel({
    id: "poses",
    title: "Poses",
    detail: "The pose library",
    side: "left",
    group: "Rig",
    create: createLibrary,
});
addCommand({ id: "pose:save", label: "Save the pose to the library", run: savePose });
addCommand({
    id: "pose:flip",
    label: "Flip the pose, or copy the selection to the other side",
    run: () => studio.apply({ op: "pose mirror", ...selectionIfAny(), ...when(), ...onLayer() }),
});
