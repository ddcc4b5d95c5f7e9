/** The ways to get controls: a rig for the open character, a prop on it, or a prop on its own. */
import { call, type Step } from "../api";
import { fileName, withSuffix } from "../dom";
import { addCommand } from "../shell/commands";
import { askForText, choose, withConsent } from "../shell/dialogs";
import { showPanel } from "../shell/dock";
import { isScene } from "../shell/documents";
import * as studio from "../studio";
import { switches } from "../view/viewport";
import { fromHereOn, inTake } from "./editing";
import { mode } from "./gizmo";

const STOCK_PROPS = ["parachute", "wingsuit", "grapple"].map((label) => ({ label, detail: "stock prop" }));

/** A scene without animation gets this many frames to work in. */
const BLANK_RANGE = "0..119";

/** It adds nothing to what shows, so it sets no key. */
function lengthenStep(range: string): Step {
    return { op: "key set", node: "@controls", value: "visibility=0", relative: true, range, extend: true };
}

const folderOf = (path: string): string => path.slice(0, -fileName(path).length);

/** A scene finds its rigs only in its own folder. */
function rigsBeside(path: string): { label: string; detail: string }[] {
    return studio.files.value
        .filter((file) => /\.rig$/i.test(file) && folderOf(file) === folderOf(path))
        .map((label) => ({ label, detail: "rig file" }));
}

/** A prop's first control has its attributes, so that one is selected. */
function startAnimating(propPrefix: string | null): void {
    const { nodes = [], controls = [] } = studio.applied.value?.scene ?? {};
    const drawn = controls.filter(({ lines }) => lines.length > 0).map(({ node }) => nodes[node]);
    const first = drawn.find(({ name }) => propPrefix !== null && name.startsWith(propPrefix));
    studio.select(first?.label ?? null, false);
    switches.controls.value = true;
    if (mode.value === "select") mode.value = "translate";
    showPanel("rig");
}

async function addControls(step: Step, propPrefix: string | null): Promise<void> {
    // `rig apply` wants a take to follow. One of a single frame leaves each control one key, which holds the rest pose.
    const fromRest = [{ ...lengthenStep("0..0"), node: "#0" }, step, lengthenStep(BLANK_RANGE)];
    if (await studio.apply(...(studio.applied.value?.take ? [step] : fromRest))) startAnimating(propPrefix);
}

async function buildRig(state: number, output: string): Promise<string | null> {
    const built = await studio.attempt("Building the rig", () =>
        withConsent((overwrite) => call("ask", { state, steps: [{ op: "rig build" }], output, overwrite })),
    );
    if (!built) return null;
    studio.tell(...built.notes, { kind: "note", text: `Wrote ${output}` });
    await studio.attempt("Listing the files", studio.refreshFiles);
    return output;
}

async function rigCharacter(): Promise<void> {
    const document = studio.current.value;
    if (!document) return studio.tell({ kind: "warning", text: "Open a character or a clip first." });
    const [own, rigs] = [withSuffix(document.path, ".rig"), rigsBeside(document.path)];
    const fresh = { label: "Build a new biped rig", detail: `writes ${own}` };
    const chosen = rigs.length ? await choose("Choose a rig", [...rigs, fresh]) : fresh;
    const rig = chosen === fresh ? await buildRig(document.state, own) : chosen?.label;
    if (rig) await addControls({ op: "rig apply", rig }, null);
}

async function addProp(): Promise<void> {
    const document = studio.current.value;
    if (!document) return studio.tell({ kind: "warning", text: "Open a character or a clip first." });
    const meshes = studio.files.value
        .filter((path) => isScene(path) && !/\.(bvh|snclip)$/i.test(path) && path !== document.path)
        .map((label) => ({ label, detail: "as a mesh in the right hand" }));
    const prop = (await choose("Attach a prop", [...STOCK_PROPS, ...rigsBeside(document.path), ...meshes]))?.label;
    const held = studio.range.value ? { ...fromHereOn(), ...inTake() } : {};
    if (prop) await addControls({ op: "rig attach", prop, ...held }, `${withSuffix(fileName(prop), "")}:`);
}

async function openProp(): Promise<void> {
    const input = (await choose("Start from a prop", STOCK_PROPS))?.label;
    const output = input && (await askForText("The new file's name", `${input}.fbx`, "Create"));
    if (!input || !output) return;
    const steps = [{ op: "rig bake", "keep-controls": true }, lengthenStep(BLANK_RANGE)];
    const made = await studio.attempt("Building the prop", async () => {
        const outcome = await withConsent((overwrite) => call("job", { input, steps, output, overwrite }));
        await studio.refreshFiles();
        return outcome;
    });
    if (!made) return;
    await studio.openFile(output);
    startAnimating("");
}

async function lengthenTake(): Promise<void> {
    const clip = studio.applied.value;
    if (!clip?.scene.controls.length) return studio.tell({ kind: "warning", text: "Open a file with controls first." });
    const last = await askForText("The take's last frame", String(clip.end), "Lengthen");
    if (last) await studio.apply({ ...lengthenStep(`end..${last}`), ...inTake() });
}

addCommand({ id: "rig:lengthen", label: "Lengthen the take", run: lengthenTake });
addCommand({ id: "rig:character", label: "Rig the character", run: rigCharacter });
addCommand({ id: "rig:add-prop", label: "Attach a prop", run: addProp });
addCommand({ id: "rig:open-prop", label: "Start from a stock prop", run: openProp });
