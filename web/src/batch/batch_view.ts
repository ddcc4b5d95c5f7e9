/** A batch's clips as they end, and its failures. */
import type { Run } from "../api";
import { emptyState, h, VirtualList } from "../dom";
import { isScene } from "../shell/documents";
import * as studio from "../studio";
import type { BatchEvent, ClipReport } from "./routes";
import type { RunView } from "./run_view";

const STATES = { built: "built", up_to_date: "up to date", failed: "failed", waiting: "not done" };

function clipRow(clip: ClipReport): HTMLElement {
    const warnings = clip.notes.filter((note) => note.kind !== "note").map((note) => note.text);
    const error = clip.error?.startsWith(`${clip.input}: `) ? clip.error.slice(clip.input.length + 2) : clip.error;
    const path = clip.outputs.find(isScene) ?? clip.input;
    return h(
        "div",
        {
            className: `row clip ${clip.state}`,
            role: "option",
            title: [clip.error, clip.reason, ...clip.outputs, ...warnings].filter(Boolean).join("\n"),
            onclick: () => isScene(path) && studio.openFile(path),
        },
        h("span", "state", STATES[clip.state]),
        h("span", "name", clip.input),
        h("span", "detail", error ?? clip.outputs.join(", ")),
        warnings.length > 0 && h("span", "note warning", warnings[0]),
    );
}

export class BatchView implements RunView {
    private readonly all = new VirtualList(clipRow);
    private readonly failures = new VirtualList(clipRow);
    private readonly noFailure = emptyState("No clip has failed.");
    readonly pages = { Clips: this.all.element, Failures: h("div", "stack", this.noFailure, this.failures.element) };
    private readonly clips = new Map<string, ClipReport>();
    private working: { input: string; done: number }[] = [];
    private start: { total: number; up_to_date: number } | null = null;
    private isQueued = false;
    private isOver = false;

    take(lines: string[], state: Run["state"]): void {
        for (const line of lines) this.note(line);
        this.isOver = state !== "running";
        if (!lines.length) return;
        this.all.show([...this.clips.values()]);
        this.failures.show(this.having("failed"));
        this.noFailure.hidden = this.having("failed").length > 0;
        this.failures.element.hidden = !this.noFailure.hidden;
    }

    private note(line: string): void {
        let event: BatchEvent;
        try {
            event = JSON.parse(line) as BatchEvent;
        } catch {
            return; // The output was cut, by a kill or at its limit.
        }
        if (event.event === "queued") this.isQueued = true;
        else if (event.event === "start") this.start = event;
        else if (event.event === "progress") this.working = event.working;
        else if (event.event === "clip") this.clips.set(event.input, event);
        else if (event.event === "end") for (const clip of event.clips) this.clips.set(clip.input, clip);
    }

    private having(state: ClipReport["state"]): ClipReport[] {
        return [...this.clips.values()].filter((clip) => clip.state === state);
    }

    private done(): number {
        return this.having("built").length + this.having("failed").length;
    }

    summary(): string {
        if (!this.start) return this.isOver ? "" : this.isQueued ? "Waits for another run of this recipe" : "Starting";
        const counts = Object.entries(STATES).flatMap(([state, words]) => {
            const count = state === "up_to_date" ? this.start!.up_to_date : this.having(state as "built").length;
            return count ? [`${count.toLocaleString("en")} ${words}`] : [];
        });
        const now = this.working.map((clip) => clip.input).filter((input) => !this.clips.has(input));
        if (this.isOver) return counts.join(", ");
        return [`${this.done()} of ${this.start.total}`, counts.join(", "), now.join(", ")].filter(Boolean).join(" · ");
    }

    progress(): number | null {
        if (!this.start) return null;
        const begun = this.working.reduce((sum, clip) => sum + (this.clips.has(clip.input) ? 0 : clip.done), 0);
        return this.start.total ? (this.done() + begun) / this.start.total : 1;
    }
}
