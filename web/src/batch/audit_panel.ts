/** Chooses what to audit. The ranking is the run's tab. */
import { call, type Option } from "../api";
import { button, h } from "../dom";
import { addPanel } from "../shell/dock";
import * as studio from "../studio";
import { createForm } from "../tools/form";
import { asFlags } from "./routes";
import { startRun } from "./runs_panel";

const SUMMARY = "Rank a library's takes by their faults";

const OWN_OPTIONS = (
    [
        ["folder", "file", "Searched at every depth. Without it, the whole project is."],
        ["reference", "file", "Compare skeletons, units and frame rates with this file's, not with the majority's."],
        ["only", "texts", "Only the files with such a name or path."],
        ["skip", "texts", "Leave out the files with such a name or path."],
    ] as const
).map(([name, type, help]): Option => ({ name, type, help, required: false, default: null }));

function create(): HTMLElement {
    const quality = studio.project.value?.operations.find((operation) => operation.name === "quality");
    const limits = (quality?.options ?? []).filter((option) => /^(max-.*|loop|floor|map)$/.test(option.name));
    const form = createForm([...OWN_OPTIONS, ...limits], {}, () => undefined);
    const start = (): Promise<void> => {
        const { folder, ...values } = form.values();
        return startRun(() => call("audit", { folder: String(folder ?? "."), values: asFlags(values) }));
    };
    return h(
        "div",
        "tool",
        h("p", "about", `${SUMMARY}. No file is changed.`),
        form.element,
        h("div", "actions", button("Audit", start, "primary")),
    );
}

addPanel({ id: "audit", title: "Audit", detail: SUMMARY, side: "right", group: "Clean-up", create });
