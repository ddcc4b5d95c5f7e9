/** A tab for each batch and audit, with its progress, its log and its cancel button. */
import { call, type Run } from "../api";
import { button, emptyState, fill, h } from "../dom";
import { addCommand } from "../shell/commands";
import { addPanel, showPanel } from "../shell/dock";
import { follow, Signal } from "../signal";
import * as studio from "../studio";
import { AuditView } from "./audit_view";
import { BatchView } from "./batch_view";
import type { StartedRun } from "./routes";
import type { RunView } from "./run_view";

const POLL_MILLISECONDS = 250;
const CLOSED_KEY = "sinew-closed-runs";
const MARKS = { running: "●", passed: "✓", failed: "✕", cancelled: "■" };

const tabs = new Signal<RunTab[]>([]);
const active = new Signal<RunTab | null>(null);

class RunTab {
    state: Run["state"] = "running";
    readonly label: string;
    readonly element: HTMLElement;
    private readonly view: RunView;
    private readonly bar = h("progress", { max: 1 });
    private readonly summary = h("span", "run-summary");
    private readonly log = h("pre", { className: "scroll run-log", role: "log" });
    private readonly cancelButton = button("Cancel", () => this.cancel());

    constructor(readonly run: StartedRun) {
        const subject = run.title.slice(run.title.indexOf(" ") + 1);
        const isAudit = run.title.startsWith("audit ");
        this.label = isAudit ? `Audit of ${subject === "." || !subject ? "the project" : subject}` : subject;
        this.view = isAudit ? new AuditView(subject) : new BatchView();
        const pages = Object.entries({ ...this.view.pages, Log: this.log });
        const page = new Signal(pages[0][0]);
        const buttons = pages.map(([name, content]) => {
            const made = button(name, () => (page.value = name));
            follow([page], () => {
                made.ariaPressed = String(page.value === name);
                content.hidden = page.value !== name;
            });
            return made;
        });
        this.element = h(
            "div",
            { className: "stack run", role: "tabpanel" },
            h("div", "bar", ...buttons, this.bar, this.summary, this.cancelButton),
            ...pages.map(([, content]) => content),
        );
        void this.watch();
    }

    async cancel(): Promise<void> {
        this.cancelButton.disabled = true;
        await studio.attempt("Cancelling", () => call("cancel", { id: this.run.id }));
    }

    private async watch(): Promise<void> {
        const asked = { id: this.run.id, output_from: 0, log_from: 0 };
        let lastWords = "";
        for (;;) {
            const { state, output, log } = await call("run", asked).catch((error: unknown) => ({
                state: "failed" as const,
                output: [],
                log: [studio.errorText(error)],
            }));
            asked.output_from += output.length;
            asked.log_from += log.length;
            lastWords = log.at(-1) ?? lastWords;
            if (log.length) this.log.append(`${log.join("\n")}\n`);
            this.view.take(output, state);
            const progress = this.view.progress();
            if (progress !== null || state !== "running") this.bar.value = progress ?? 0;
            this.summary.textContent = this.view.summary() || lastWords;
            this.element.dataset.state = this.state = state;
            if (state !== "running") break;
            await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
        }
        this.cancelButton.hidden = true;
        tabs.value = [...tabs.value];
        studio.tell({
            kind: this.state === "failed" ? "error" : "note",
            text: `${this.label}: ${this.state === "cancelled" ? "cancelled. " : ""}${this.summary.textContent}`,
        });
        await studio.refreshFiles().catch(() => undefined);
    }
}

function adopt(run: StartedRun): void {
    if (tabs.value.some((tab) => tab.run.id === run.id)) return;
    tabs.value = [...tabs.value, new RunTab(run)];
    active.value = tabs.value.at(-1)!;
}

export async function startRun(start: () => Promise<StartedRun>): Promise<void> {
    const run = await studio.attempt("Starting", start);
    if (!run) return;
    adopt(run);
    showPanel("runs");
}

/** They outlive a reload of the page, and a new launch numbers them afresh, so the list is kept with the token. */
const closedKey = (): string => `${CLOSED_KEY} ${sessionStorage.getItem("sinew-token")}`;
const closedRuns = (): string[] => sessionStorage.getItem(closedKey())?.split(",") ?? [];

function close(tab: RunTab): void {
    sessionStorage.setItem(closedKey(), [...closedRuns(), tab.run.id].join());
    tabs.value = tabs.value.filter((each) => each !== tab);
    if (active.value === tab) active.value = tabs.value.at(-1) ?? null;
}

function tabOf(tab: RunTab): HTMLElement {
    return h(
        "div",
        { className: "tab", role: "tab", ariaLabel: tab.label, ariaSelected: String(tab === active.value) },
        h("span", { className: `mark ${tab.state}`, title: tab.state }, MARKS[tab.state]),
        button(tab.label, () => (active.value = tab)),
        tab.state !== "running" && button("×", () => close(tab), "icon", `Close ${tab.label}`),
    );
}

function create(): HTMLElement {
    const [strip, body] = [h("div", { className: "tabs run-tabs", role: "tablist" }), h("div", "stack")];
    follow([tabs, active], () => fill(strip, ...tabs.value.map(tabOf)));
    follow([active], () => fill(body, active.value?.element ?? emptyState("Each batch and audit gets a tab here.")));
    void studio.attempt("Listing the runs", async () => {
        for (const run of (await call("runs", {})).runs)
            if (/^(batch|audit) /.test(run.title) && !closedRuns().includes(String(run.id))) adopt(run);
    });
    return h("div", "runs", strip, body);
}

addPanel({ id: "runs", title: "Runs", detail: "Batches and audits", side: "bottom", group: "Window", create });
addCommand({
    id: "batch:cancel",
    label: "Batch: cancel the run",
    run: () => active.value?.state === "running" && active.value.cancel(),
});
