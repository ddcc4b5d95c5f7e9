/** Where an animator's edit goes: which nodes, frames, take and layer. */
import type { Step, Values } from "../api";
import { coalesced, follow, Signal } from "../signal";
import * as studio from "../studio";
import { playing } from "../view/time_slider";
import { isPosing } from "../view/viewport";

/** The index of the layer that gets the keys. */
export const layer = new Signal(0);

follow([studio.applied], () => {
    layer.value = Math.min(layer.value, Math.max((studio.applied.value?.take?.layers.length ?? 1) - 1, 0));
});

/** The selected nodes that the document still has, by index: a name might be read as a pattern or a set. */
export function selected(): string[] {
    const clip = studio.applied.value;
    return clip ? studio.selectedNodes(clip).map((node) => `#${node}`) : [];
}

export function inTake(): Values {
    const take = studio.shownTake();
    return take ? { take } : {};
}

export function onLayer(): Values {
    return layer.value ? { ...inTake(), layer: `#${layer.value}` } : inTake();
}

/** The time slider's range, or else the current frame. During playback no frame is current, so all are meant. */
export function when(): Values {
    if (studio.range.value) return { range: studio.range.value.join("..") };
    return playing.value ? { range: "start..end" } : { at: String(studio.frame.value) };
}

/** For a switch, which stays thrown. */
export function fromHereOn(): Values {
    return when().range ? when() : { range: `${studio.frame.value}..` };
}

/** An edit under the pointer. It is previewed as it changes, and becomes one step of the history when it is let go. */
export class LiveEdit {
    private step: Step | null = null;
    private hasFailed = false;
    private latest = Promise.resolve();
    private readonly refresh = coalesced(async () => {
        if (!this.step) return;
        try {
            await studio.preview([this.step]);
        } catch (error) {
            if (!this.hasFailed) studio.tell({ kind: "error", text: studio.errorText(error) });
            this.hasFailed = true;
        }
    });

    show(step: Step): void {
        this.step = step;
        isPosing.value = true;
        this.latest = this.refresh();
    }

    cancel(): void {
        this.step = null;
        this.hasFailed = isPosing.value = false;
        studio.endPreview();
    }

    /** Gives false if the edit was refused. */
    async finish(): Promise<boolean> {
        const { step } = this;
        if (!step) return true;
        this.step = null;
        const outcome = await studio.attempt(`Running ${step.op}`, () => this.latest.then(() => studio.apply(step)));
        if (!this.step) this.cancel();
        return outcome !== null;
    }
}
