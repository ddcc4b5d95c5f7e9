/** A scene's shots as a table of who is in which, and the jobs that start from its manifests. */
import { ApiError, call, type Step } from "../api";
import { button, emptyState, fill, h, withSuffix } from "../dom";
import { fileOpeners } from "../panels/browser";
import { askForText, withConsent } from "../shell/dialogs";
import { addPanel, showPanel } from "../shell/dock";
import { coalesced, follow, Signal } from "../signal";
import * as studio from "../studio";
import { OutcomeView } from "../tools/outcome";
import { switches } from "../view/viewport";

interface Listing {
    scene: string;
    roles: { role: string; kind: string }[];
    shots: {
        shot: string;
        file: string;
        start_frame: number;
        end_frame: number;
        frames: number;
        roles: Record<string, string>;
    }[];
}

const isManifest = (path: string): boolean => /(^|\/)scene_data\/(?!shot_)[^/]*\.json$/i.test(path);
const folderOf = (manifest: string): string => manifest.replace(/scene_data\/[^/]*$/i, "");

const manifest = new Signal("");

function tableOf(listing: Listing, only: Set<string>, onChoose: () => void): HTMLElement {
    const roles = listing.roles.map(({ role, kind }) => {
        const made = button(
            role,
            () => (only.delete(role) || only.add(role), onChoose()),
            "flat",
            `A ${kind}. Click to take only its shots.`,
        );
        made.ariaPressed = String(only.has(role));
        return h("th", {}, made);
    });
    const rows = listing.shots
        .filter((shot) => !only.size || [...only].some((role) => role in shot.roles))
        .map((shot) =>
            h(
                "tr",
                {},
                h(
                    "td",
                    {},
                    button(
                        shot.shot,
                        () => ((switches.shot.value = true), studio.openFile(shot.file, null, shot.start_frame)),
                        "link",
                        `Open ${shot.file}`,
                    ),
                ),
                h("td", "hint", `${shot.start_frame}–${shot.end_frame}`),
                ...listing.roles.map(({ role }) =>
                    h(
                        "td",
                        { className: role in shot.roles ? "present" : "", title: shot.roles[role] ?? "" },
                        role in shot.roles ? "●" : "",
                    ),
                ),
            ),
        );
    return h(
        "table",
        "cast",
        h("thead", {}, h("tr", {}, h("th", {}, "Shot"), h("th", {}, "Frames"), ...roles)),
        h("tbody", {}, ...rows),
    );
}

function createCast(isShown: Signal<boolean>): HTMLElement {
    const only = new Set<string>();
    const scenes = h("select", { ariaLabel: "Scene", onchange: () => (manifest.value = scenes.value) });
    const [table, view] = [h("div", "window"), new OutcomeView()];
    const run = async (step: Step, output?: string): Promise<boolean> => {
        try {
            const outcome = await withConsent((overwrite) =>
                call("job", { input: manifest.value, steps: [step], output, overwrite }),
            );
            if (outcome) view.show(outcome);
            await studio.refreshFiles();
            return !!outcome;
        } catch (error) {
            const found = error instanceof ApiError ? (error.result?.errors as string[] | undefined) : undefined;
            view.fail(found?.join("\n") ?? error);
            return false;
        }
    };
    const stitch = async (): Promise<void> => {
        const output = await askForText(
            "Stitch into",
            folderOf(manifest.value) + withSuffix(manifest.value.replace(/^.*\//, ""), ".fbx"),
            "Stitch",
        );
        if (!output || !(await studio.attempt("Stitching", () => run({ op: "cutscene stitch" }, output)))) return;
        const stale = studio.documents.value.find((document) => document.path === output && !document.is_modified);
        if (stale) await studio.closeDocument(stale.id);
        switches.shot.value = true;
        await studio.openFile(output);
        showPanel("shots");
    };
    const exportGameFiles = async (): Promise<void> => {
        const output = await askForText("Export into the folder", `${folderOf(manifest.value)}game`, "Export");
        if (output) await studio.attempt("Exporting", () => run({ op: "cutscene export", only: [...only] }, output));
    };
    const check = button("Check", () => studio.attempt("Checking", () => run({ op: "cutscene check" })));
    const content = h(
        "div",
        {},
        h("div", "bar", scenes),
        table,
        h("div", "actions", check, button("Export…", exportGameFiles), button("Stitch…", stitch, "primary")),
        view.element,
    );
    const empty = emptyState(
        "The project has no scene_data folder yet. Cutscene ingest makes one from a vendor's shots.",
    );
    const load = coalesced(async () => {
        const paths = studio.files.value.filter(isManifest);
        if (!paths.includes(manifest.value)) manifest.value = paths[0] ?? "";
        fill(scenes, ...paths.map((path) => h("option", { selected: path === manifest.value }, path)));
        content.hidden = !(empty.hidden = paths.length > 0);
        if (!isShown.value || !paths.length) return;
        try {
            const listing = (await call("job", { input: manifest.value, steps: [{ op: "cutscene list" }] }))
                .result as unknown as Listing;
            const draw = (): void => fill(table, tableOf(listing, only, draw));
            draw();
        } catch (error) {
            fill(table);
            view.fail(error);
        }
    });
    manifest.watch(() => only.clear());
    follow([studio.files, manifest, isShown], () => void load());
    return h("div", "tool", empty, content);
}

addPanel({
    id: "cast",
    title: "Scenes",
    detail: "Who is in which shot",
    side: "right",
    group: "Cutscene",
    create: createCast,
});
fileOpeners.push({ fits: isManifest, open: (path) => ((manifest.value = path), showPanel("cast")) });
