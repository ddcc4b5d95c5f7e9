/** Makes a panel of every operation. One that edits previews live; the others report, or write files when asked. */
import { call, type Operation, type Step } from "../api";
import { button, h, withSuffix } from "../dom";
import { addCommand } from "../shell/commands";
import { withConsent } from "../shell/dialogs";
import { addPanel } from "../shell/dock";
import { coalesced, follow, Signal } from "../signal";
import * as studio from "../studio";
import { createForm, type Form, titleOf } from "./form";
import { OutcomeView } from "./outcome";

const GROUPS: [RegExp, string][] = [
    [/^(retarget|combine|characterize|humanik|footsteps|events|mirror|freeze|import-xsens|add-joints)/, "Mocap"],
    [/^(hinge|root-motion|pin|smooth|loop|join|quality|euler-filter|reduce|secondary)/, "Clean-up"],
    [/^(takes|merge|export|trim|shift|retime|bake|resample|namespace)$/, "Takes"],
    [/^rig /, "Rig"],
    [/^(layer|key|pose|set) |^(pickwalk|rotation-order)$/, "Animate"],
    [/^(cutscene|playblast)/, "Cutscene"],
    [/^(setpiece|fracture|simulate|collision)/, "Set piece"],
];

export interface Tool {
    form: Form;
    isShown: Signal<boolean>;
    /** Call it after setting the form's values. */
    changed: () => void;
}

/** Controls that go above an operation's form, by its name. */
export const toolExtras = new Map<string, (tool: Tool) => HTMLElement>();

/** The tool whose preview is on screen. Only one can be. */
const previewing = new Signal<{ accept: () => unknown } | null>(null);

function editingPart(step: () => Step | null, view: OutcomeView, isShown: Signal<boolean>): [HTMLElement, () => void] {
    const self = {
        accept: async (): Promise<void> => {
            const wanted = step();
            if (!wanted) return;
            previewing.value = null;
            const outcome = await studio.apply(wanted);
            if (outcome) view.show(outcome);
        },
    };
    const refresh = coalesced(async () => {
        const wanted = previewing.value === self ? step() : null;
        if (!wanted) return previewing.value === self ? studio.endPreview() : undefined;
        view.element.ariaBusy = "true";
        try {
            view.show(await studio.preview([wanted]));
        } catch (error) {
            if (previewing.value === self) studio.endPreview();
            view.fail(error);
        }
        view.element.ariaBusy = "false";
    });
    const live = h("input", { type: "checkbox", onchange: () => (previewing.value = live.checked ? self : null) });
    const start = (): void => {
        if (previewing.value === self) void refresh();
        previewing.value = self;
    };
    previewing.watch(() => {
        live.checked = previewing.value === self;
        void refresh();
    });
    studio.applied.watch(() => void refresh());
    isShown.watch(() => (isShown.value ? start() : previewing.value === self && (previewing.value = null)));
    const accept = button("Apply", self.accept, "primary", "Ctrl+Enter");
    follow([studio.current], () => (accept.disabled = !studio.current.value));
    return [h("div", "actions", h("label", "toggle", live, "Preview"), accept), start];
}

function writingPart(
    operation: Operation,
    form: Form,
    step: () => Step | null,
    view: OutcomeView,
    isShown: Signal<boolean>,
): [HTMLElement, () => void] {
    const hasOutput = operation.output !== "none";
    // These may change files without an output, so that waits for a click.
    const acts = operation.is_script || operation.options.some((option) => option.name === "apply");
    const paths = createForm(
        [
            ...(operation.own_input
                ? [
                      {
                          name: "input",
                          type: "file" as const,
                          required: true,
                          default: null,
                          unit: operation.own_input,
                          help: "What it works on.",
                      },
                  ]
                : []),
            ...(hasOutput
                ? [
                      {
                          name: "output",
                          type: "file" as const,
                          required: operation.output === "required",
                          default: null,
                          help: operation.saves_parts ?? "The file to write.",
                      },
                  ]
                : []),
        ],
        {},
        () => void report(),
    );
    const run = async (output: string | undefined): Promise<void> => {
        const wanted = step();
        const input = paths.values().input as string | undefined;
        if (!wanted) return;
        if (operation.own_input && !input) return view.hint("Choose the input.");
        try {
            const state = studio.current.value?.state ?? 0;
            const outcome = await withConsent((overwrite) =>
                input
                    ? call("job", { input, steps: [wanted], output, overwrite })
                    : call("ask", { state, steps: [wanted], output, overwrite }),
            );
            if (outcome) view.show(outcome);
            if (output || acts) await studio.refreshFiles();
        } catch (error) {
            view.fail(error);
        }
    };
    const report = coalesced(async () => {
        const waits = operation.output === "required" || operation.is_script || form.values().apply;
        if (isShown.value && !waits) await run(undefined);
        else if (step()) view.hint(operation.help);
    });
    const suggest = (): void => {
        if (operation.product_suffix && studio.current.value)
            paths.set("output", withSuffix(studio.current.value.path, operation.product_suffix));
        if (operation.own_input && !paths.values().input) paths.set("input", studio.chosenFiles.value[0] ?? null);
        void report();
    };
    isShown.watch(suggest);
    studio.applied.watch(suggest);
    const write = async (): Promise<void> => {
        const output = paths.values().output as string | undefined;
        if (output || !hasOutput) await studio.attempt(`Running ${operation.name}`, () => run(output));
        else view.hint("Name the output first.");
    };
    return [
        h(
            "div",
            {},
            paths.element,
            (hasOutput || acts) && h("div", "actions", button(hasOutput ? "Write" : "Run", write, "primary")),
        ),
        () => void report(),
    ];
}

function createTool(operation: Operation, isShown: Signal<boolean>): HTMLElement {
    const view = new OutcomeView();
    const form = createForm(operation.options, {}, () => changed());
    const step = (): Step | null => {
        const missing = form.missing();
        if (!operation.own_input && !studio.current.value) view.hint("Open a clip to use this on.");
        else if (missing.length) view.hint(`Fill in: ${missing.join(", ")}.`);
        else return { ...form.values(), op: operation.name };
        return null;
    };
    const edits =
        operation.output !== "none" && !operation.own_input && !operation.saves_parts && !operation.product_suffix;
    const [actions, changed] = edits
        ? editingPart(step, view, isShown)
        : writingPart(operation, form, step, view, isShown);
    const about = h("details", "about", h("summary", {}, operation.summary), h("p", {}, operation.help));
    return h(
        "div",
        "tool",
        about,
        toolExtras.get(operation.name)?.({ form, isShown, changed }),
        form.element,
        actions,
        view.element,
    );
}

export function addTools(operations: Operation[]): void {
    for (const operation of operations)
        addPanel({
            id: operation.name,
            title: titleOf(operation.name.replace(/^setpiece/, "set piece")),
            detail: operation.summary,
            side: "right",
            group: operation.is_script
                ? "Scripts"
                : (GROUPS.find(([pattern]) => pattern.test(operation.name))?.[1] ?? "More"),
            create: (isShown) => createTool(operation, isShown),
        });
}

previewing.watch(studio.endPreview);
addCommand({ id: "apply", label: "Apply the preview", keys: "Ctrl+Enter", run: () => previewing.value?.accept() });
addCommand({
    id: "end-preview",
    label: "End the preview",
    keys: "Escape",
    run: () => (previewing.value = null),
    applies: () => !!previewing.value,
});
