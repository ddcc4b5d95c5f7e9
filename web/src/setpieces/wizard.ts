/** The wizard and the report, on the open level. Both work on its files, so unsaved edits come first. */
import { ApiError, call, type Option, type Outcome } from "../api";
import { button, h } from "../dom";
import { withConsent } from "../shell/dialogs";
import { coalesced, type Signal } from "../signal";
import * as studio from "../studio";
import { createForm } from "../tools/form";
import { OutcomeView } from "../tools/outcome";
import { chosen, history, level, open } from "./level";

const ASSET: Option = { name: "asset", type: "file", required: true, default: null, help: "An exported asset." };

export function createWizard(isShown: Signal<boolean>): HTMLElement {
    const view = new OutcomeView();
    const options = studio.project.value?.operations.find((each) => each.name === "setpiece import")?.options ?? [];
    const own = [ASSET, ...options.filter((each) => each.name !== "apply")];
    const form = createForm(own, {}, () => void preview());
    const run = (applies: boolean): Promise<Outcome> => {
        const { asset, ...values } = form.values();
        if (form.missing().length) throw new ApiError(`Fill in: ${form.missing().join(", ")}.`, "usage");
        if (history.unsaved.length) throw new ApiError("Save the level's edits first.", "usage");
        // It reads the level's files anew and only adds to them, so nothing that has changed there is lost.
        return call("job", {
            input: String(asset),
            steps: [{ ...values, op: "setpiece import", apply: applies }],
            overwrite: true,
        });
    };
    const preview = coalesced(async () => {
        if (!isShown.value) return;
        if (form.missing().length) return view.hint(`Fill in: ${form.missing().join(", ")}.`);
        try {
            view.show(await run(false));
        } catch (error) {
            view.fail(error);
        }
    });
    const apply = (): Promise<unknown> =>
        studio.attempt("Importing", async () => {
            const outcome = await run(true);
            await Promise.all([
                open(outcome.outputs.find((path) => path === level.value?.path) ?? String(form.values().level)),
                studio.refreshFiles(),
            ]);
            chosen.value = String(outcome.result.id);
            view.show(outcome);
        });
    isShown.watch(() => {
        if (level.value) form.set("level", level.value.path);
        void preview();
    });
    return h(
        "div",
        "stack",
        h("div", "tool", form.element),
        h("div", "level-outcome", view.element),
        h("div", "bar actions", button("Import", apply, "primary")),
    );
}

export function createReport(isShown: Signal<boolean>): HTMLElement {
    const view = new OutcomeView();
    const steps = [{ op: "setpiece report" }];
    const note = h("p", "note warning", "Unsaved edits are not counted.");
    const report = coalesced(async () => {
        note.hidden = !history.unsaved.length;
        if (!level.value) return view.hint("Open a level.");
        if (isShown.value)
            await call("job", { input: level.value.path, steps }).then(
                (outcome) => view.show(outcome),
                (error) => view.fail(error),
            );
    });
    const write = (suffix: string): Promise<unknown> =>
        studio.attempt("Writing the report", async () => {
            if (!level.value) return;
            const [input, output] = [
                level.value.path,
                level.value.path.replace(/(\.level)?\.json$/i, `_report${suffix}`),
            ];
            if (await withConsent((overwrite) => call("job", { input, steps, output, overwrite })))
                studio.tell({ kind: "note", text: `Wrote ${output}` });
        });
    for (const signal of [isShown, level]) signal.watch(() => void report());
    return h(
        "div",
        "tool",
        note,
        view.element,
        h(
            "div",
            "actions",
            button("Write CSV", () => write(".csv")),
            button("Write HTML", () => write(".html")),
        ),
    );
}
