/** The tabs of the open files, saving, and the status bar. */
import { call, type Document, type Values } from "../api";
import { button, fileName, fill, h, withSuffix } from "../dom";
import { setting } from "../settings";
import { follow } from "../signal";
import * as studio from "../studio";
import { createForm } from "../tools/form";
import { addCommand, runCommand } from "./commands";
import { choose, confirm, dialog, withConsent } from "./dialogs";

const FBX_OPTIONS = ["fbx-version", "encoding"];

export const isScene = (path: string): boolean => /\.(fbx|bvh|glb|gltf|obj|snclip)$/i.test(path);

const writeOptions = setting<Values>("write_options", {});

/** An edit that gives another character is no new version of the clip, so it is not offered the clip's own name. */
function usualPath(document: Document): string {
    const isNewFile = document.done.some((name) =>
        /^(retarget|combine|rig (apply|bake)|setpiece (extract|autorig))/.test(name),
    );
    return document.is_modified && isNewFile ? withSuffix(document.path, "_out.fbx") : document.path;
}

async function save(): Promise<void> {
    const document = studio.current.value;
    if (!document) return;
    const path = h("input", { value: usualPath(document), required: true });
    const form = createForm(studio.project.value?.write_options ?? [], writeOptions.value, () => describe());
    const summary = h("p", "summary");
    const options = (): Values =>
        Object.fromEntries(
            Object.entries(form.values()).filter(([key]) => /\.fbx$/i.test(path.value) || !FBX_OPTIONS.includes(key)),
        );
    const describe = (): void => {
        const kept =
            document.fbx_version && !options().for ? `${document.fbx_version}, as the source` : "in the usual version";
        const format = /\.fbx$/i.test(path.value)
            ? `FBX ${String(options()["fbx-version"] ?? kept)}`
            : path.value.replace(/^.*\./, "").toUpperCase();
        summary.textContent = `${studio.files.value.includes(path.value) ? "Replaces" : "Writes"} ${path.value}: ${format}`;
    };
    path.oninput = describe;
    describe();
    const warning =
        studio.previewed.value &&
        h("p", "note warning", "The preview on screen has not been applied, and will not be saved.");
    if (
        (await dialog(
            "Save",
            [h("label", "field", h("span", {}, "File"), path), form.element, summary, warning],
            ["Cancel", "Save"],
        )) !== "Save"
    )
        return;
    writeOptions.value = form.values();
    await studio.attempt("Saving", async () => {
        const saved = await withConsent((overwrite) =>
            call("save", { document: document.id, path: path.value, options: options(), overwrite }),
        );
        if (!saved) return;
        studio.tell(...saved.notes, { kind: "note", text: `Saved ${saved.outputs.join(", ")}` });
        await Promise.all([studio.adopt(saved.document), studio.refreshFiles()]);
    });
}

async function close(document: Document | null): Promise<void> {
    if (
        !document ||
        (document.is_modified &&
            !(await confirm("Unsaved edits", `${document.path} has edits that were not saved.`, "Discard")))
    )
        return;
    await studio.attempt("Closing", () => studio.closeDocument(document.id));
}

async function openByName(): Promise<void> {
    const chosen = await choose(
        "Open a file",
        studio.files.value.filter(isScene).map((label) => ({ label })),
    );
    if (chosen) await studio.openFile(chosen.label);
}

export function createDocumentTabs(): HTMLElement {
    const element = h("div", { className: "tabs documents", role: "tablist" });
    follow([studio.documents, studio.current], () =>
        fill(
            element,
            ...studio.documents.value.map((document) =>
                h(
                    "div",
                    {
                        className: "tab",
                        role: "tab",
                        title: document.path,
                        ariaSelected: String(document.id === studio.current.value?.id),
                    },
                    button(`${fileName(document.path)}${document.is_modified ? " •" : ""}`, () =>
                        studio.attempt("Loading", () => studio.adopt(document)),
                    ),
                    button("×", () => close(document), "icon", `Close ${document.path}`),
                ),
            ),
        ),
    );
    return element;
}

/** Other areas put what must always be in view here. */
export const statusExtras = h("div", "extras");

export function createStatusBar(): HTMLElement {
    const message = button("", () => runCommand("panel:log"));
    const work = h("span", "busy");
    follow([studio.messages], () => {
        const latest = studio.messages.value.at(-1);
        message.textContent = latest?.text ?? "";
        message.className = `message note ${latest?.kind ?? ""}`;
    });
    follow([studio.busy], () => {
        work.hidden = !studio.busy.value.length;
        work.textContent = `${studio.busy.value[0] ?? ""}…`;
    });
    return h("footer", { className: "status", role: "status" }, message, work, statusExtras);
}

addCommand({ id: "open", label: "Open a file", keys: "Ctrl+O", run: openByName });
addCommand({ id: "save", label: "Save", keys: "Ctrl+S", run: save });
addCommand({ id: "close", label: "Close the file", run: () => close(studio.current.value) });
addCommand({ id: "undo", label: "Undo", keys: "Ctrl+Z", run: () => studio.stepThroughHistory("undo") });
addCommand({ id: "redo", label: "Redo", keys: "Ctrl+Shift+Z", run: () => studio.stepThroughHistory("redo") });
