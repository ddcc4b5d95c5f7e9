/** Shows what an operation gave, or why it failed. */
import { ApiError, fetchBytes, type Outcome } from "../api";
import { button, type Child, fill, h } from "../dom";
import { isScene } from "../shell/documents";
import { attempt, errorText, openFile } from "../studio";
import { titleOf } from "./form";

const MOST_OUTPUTS = 30;

/** A picture or a video of the project. */
export function mediaOf(path: string): HTMLElement | null {
    const kind = /\.png$/i.test(path) ? "image/png" : /\.mp4$/i.test(path) ? "video/mp4" : null;
    if (!kind) return null;
    const element =
        kind === "image/png" ? h("img", { alt: path }) : h("video", { controls: true, loop: true, muted: true });
    void attempt(
        `Loading ${path}`,
        async () => (element.src = URL.createObjectURL(new Blob([await fetchBytes("file", { path })], { type: kind }))),
    );
    return element;
}

export class OutcomeView {
    readonly element = h("div", { className: "outcome", role: "log" });

    private replace(...children: Child[]): void {
        for (const media of this.element.querySelectorAll<HTMLImageElement>("img, video"))
            URL.revokeObjectURL(media.src);
        fill(this.element, ...children);
    }

    hint(text: string): void {
        this.replace(h("p", "hint", text));
    }

    fail(error: unknown): void {
        // A form that is not filled in yet is no failure, and it has labels in place of flags.
        const className = `note ${error instanceof ApiError && error.code === "usage" ? "warning" : "error"}`;
        const text = errorText(error).replace(/(?<= )--([a-z][a-z-]*)/g, (_, name: string) => `“${titleOf(name)}”`);
        this.replace(h("p", { className, role: "alert" }, text));
    }

    show(outcome: Outcome): void {
        const outputs = outcome.outputs.slice(0, MOST_OUTPUTS);
        this.replace(
            outcome.text && h("pre", {}, outcome.text),
            ...outcome.notes.map((note) => h("p", `note ${note.kind}`, note.text)),
            ...outputs.map((path) =>
                h("p", "note", "Wrote ", isScene(path) ? button(path, () => openFile(path), "link") : path),
            ),
            outcome.outputs.length > outputs.length &&
                h("p", "hint", `and ${outcome.outputs.length - outputs.length} more files`),
            outputs.length > 0 && mediaOf(outputs[0]),
        );
    }
}
