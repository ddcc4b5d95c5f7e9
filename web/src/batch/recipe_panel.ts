/** Picks a recipe, shows its options and the files that they give, and starts it. */
import { call, type Option, type Values } from "../api";
import { button, emptyState, fileName, fill, h, VirtualList } from "../dom";
import { setting } from "../settings";
import { addCommand } from "../shell/commands";
import { choose } from "../shell/dialogs";
import { addPanel, showPanel } from "../shell/dock";
import { isScene } from "../shell/documents";
import { coalesced, type Signal } from "../signal";
import * as studio from "../studio";
import { createForm, type Form } from "../tools/form";
import { asFlags, type BatchRequest, type Recipe, type RecipeField, type RecipeFile } from "./routes";
import { startRun } from "./runs_panel";

const ORIGINS = { file: "In the project", shared: "The team's", personal: "Your own", stock: "Stock" };
const TYPES = { checkbox: "flag", lineedit: "text", number: "number", choice: "choice", file: "file", folder: "file" };

/** By project, since the same folders mean nothing in another. */
const remembered = setting<Record<string, { recipe: string; values: Record<string, Values> }>>("batch", {});
const memory = (): (typeof remembered.value)[string] =>
    remembered.value[studio.project.value?.name ?? ""] ?? { recipe: "", values: {} };

function optionOf(field: RecipeField): Option {
    return {
        ...field,
        name: field.flag,
        type: TYPES[field.type as keyof typeof TYPES] as Option["type"],
        help: `--${field.flag}`,
        least: field.min,
        most: field.max,
    };
}

/** A recipe words its own labels. One that only names the next field is shown once. */
function formOf(recipe: Recipe, onChange: () => void): Form {
    const declared = recipe.options ?? [];
    const options = declared.filter((field) => field.type !== "label").map(optionOf);
    const form = createForm(options, memory().values[recipe.name] ?? {}, onChange);
    const rows = [...form.element.children];
    const labelled = declared.map((field, index) => {
        if (field.type === "label")
            return field.text.replace(/:$/, "") !== declared[index + 1]?.text && h("p", "hint", field.text);
        const row = rows.shift()!;
        row.children[0].textContent = row.children[1].ariaLabel = field.text;
        return row;
    });
    fill(form.element, ...labelled);
    return form;
}

function fileRow({ input, output }: RecipeFile): HTMLElement {
    const open = (): unknown => isScene(input) && studio.openFile(input);
    return h(
        "div",
        { className: "row", role: "option", title: `${input} → ${output}`, ondblclick: open },
        h("span", "name", input),
        h("span", "detail", fileName(output)),
    );
}

class RecipePanel {
    private readonly picker = h("select", { ariaLabel: "Recipe", onchange: () => this.pick(this.picker.value) });
    private readonly options = h("div", "recipe-options");
    private readonly only = h("textarea", { rows: 1, ariaLabel: "Only these clips", placeholder: "All", wrap: "off" });
    private readonly force = h("input", { type: "checkbox" });
    private readonly status = h("div", "recipe-status");
    private readonly files = new VirtualList(fileRow);
    private readonly start = button("Run", () => this.run(), "primary");
    private recipes: Recipe[] = [];
    private chosen: { name: string; form: Form } | null = null;
    readonly element: HTMLElement;

    constructor() {
        const useSelection = (): void => {
            this.only.value = studio.chosenFiles.value.join("\n");
            void this.refresh();
        };
        this.only.oninput = () => this.refresh();
        this.start.disabled = true;
        this.element = h(
            "div",
            "stack recipe",
            h(
                "div",
                "bar",
                this.picker,
                button("…", () => this.pickFile(), "icon", "Choose a recipe's file"),
            ),
            this.options,
            h(
                "label",
                { className: "field only", title: "Files, folders, or patterns with * and ?. One on each line." },
                h("span", {}, "Only these clips"),
                this.only,
                button("◂", useSelection, "icon", "Use the files that are selected in the browser"),
            ),
            this.status,
            this.files.element,
            h("div", "bar start", h("label", "toggle", this.force, "Also those that are up to date"), this.start),
        );
    }

    async load(): Promise<void> {
        const listed = await studio.attempt("Listing the recipes", () => call("recipes", {}));
        if (!listed) return;
        this.recipes = listed.recipes;
        await this.pick(this.chosen?.name ?? (memory().recipe || this.recipes[0].name));
    }

    async pickFile(): Promise<void> {
        const paths = studio.files.value.filter((path) => /(?<!\.events)\.json$/i.test(path));
        const file = await choose(
            "A recipe's file",
            paths.map((label) => ({ label })),
        );
        if (file) await this.pick(file.label);
    }

    private async pick(name: string): Promise<void> {
        const recipe =
            this.recipes.find((each) => each.name === name) ??
            (await call("recipe", { recipe: name }).catch((error: unknown): Recipe => ({
                name,
                origin: "file",
                error: studio.errorText(error),
            })));
        if (!this.recipes.includes(recipe)) this.recipes.push(recipe);
        const groups = Object.entries(ORIGINS).map(([origin, label]) => {
            const names = this.recipes.filter((each) => each.origin === origin).map((each) => each.name);
            return names.length > 0 && h("optgroup", { label }, ...names.map((value) => h("option", { value }, value)));
        });
        fill(this.picker, ...groups);
        this.picker.value = name;
        if (name !== this.chosen?.name) this.only.value = "";
        this.chosen = { name, form: formOf(recipe, () => void this.refresh()) };
        fill(this.options, h("p", "about", [recipe.summary, recipe.help].join("\n").trim()), this.chosen.form.element);
        await this.refresh();
    }

    private request(): BatchRequest {
        const only = this.only.value.split("\n").map((line) => line.trim());
        return { recipe: this.chosen!.name, values: asFlags(this.chosen!.form.values()), only: only.filter(Boolean) };
    }

    private show(files: RecipeFile[], status: HTMLElement): void {
        this.files.show(files);
        this.start.disabled = !files.length;
        fill(this.status, status);
    }

    readonly refresh = coalesced(async () => {
        if (!this.chosen) return;
        const { name, form } = this.chosen;
        const next = { recipe: name, values: { ...memory().values, [name]: form.values() } };
        if (JSON.stringify(next) !== JSON.stringify(memory()))
            remembered.value = { ...remembered.value, [studio.project.value?.name ?? ""]: next };
        if (form.missing().length) return this.show([], emptyState("Fill in the fields with bold labels."));
        this.status.ariaBusy = "true";
        try {
            const { steps, files } = await call("recipe_files", this.request());
            const count = `${files.length.toLocaleString("en")} ${files.length === 1 ? "clip" : "clips"}`;
            this.show(files, h("p", "summary", `${count}: ${steps.join(" › ") || "convert"}`));
        } catch (error) {
            this.show([], h("p", { className: "note error", role: "alert" }, studio.errorText(error)));
        }
        this.status.ariaBusy = "false";
    });

    async run(): Promise<void> {
        if (!this.start.disabled) await startRun(() => call("batch", { ...this.request(), force: this.force.checked }));
    }
}

let panel: RecipePanel | null = null;

function create(isShown: Signal<boolean>): HTMLElement {
    const made = (panel = new RecipePanel());
    isShown.watch((shows) => shows && void made.load());
    studio.files.watch(() => isShown.value && void made.refresh());
    return made.element;
}

addPanel({ id: "batch", title: "Batch", detail: "Run a recipe on many clips", side: "right", group: "More", create });
addCommand({
    id: "batch:run",
    label: "Batch: run the recipe",
    run: () => (showPanel("batch"), panel?.run()),
});
