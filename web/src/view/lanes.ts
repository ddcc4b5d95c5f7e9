/** Rows under the time slider in which a tool's frame ranges are drawn and edited. */
import type { Clip } from "../clip";
import { button, drag, h } from "../dom";
import { Signal } from "../signal";

export interface Lane {
    label: string;
    ranges: [number, number][];
    change: (ranges: [number, number][]) => void;
}

export const lanes = new Signal<Lane[]>([]);
/** The frames that the time slider marks as keyed, in rising order. */
export const keyFrames = new Signal<number[]>([]);

/** Each frame has a cell of its own, so that both ends of a range show. */
export function shareOf(clip: Clip, frame: number): number {
    return (frame - clip.start) / (clip.end - clip.start + 1);
}

export function frameUnder(clip: Clip, track: HTMLElement, event: MouseEvent): number {
    const { left, width } = track.getBoundingClientRect();
    return clip.hold(Math.floor(clip.start + ((event.x - left) / width) * (clip.end - clip.start + 1)));
}

export function cover(clip: Clip, element: HTMLElement, [first, last]: [number, number]): HTMLElement {
    element.style.left = `${100 * shareOf(clip, first)}%`;
    element.style.width = `${100 * (shareOf(clip, last + 1) - shareOf(clip, first))}%`;
    return element;
}

export function ordered(a: number, b: number): [number, number] {
    return a < b ? [a, b] : [b, a];
}

/** A drag makes a range; one that starts on a range moves its nearer end. */
export function createLane(clip: Clip, lane: Lane): HTMLElement {
    const spans = lane.ranges.map((span, index) =>
        cover(
            clip,
            h(
                "div",
                { className: "span", title: span.join(" to ") },
                button("×", () => lane.change(lane.ranges.toSpliced(index, 1)), "icon", "Remove the range"),
            ),
            span,
        ),
    );
    const track = h(
        "div",
        { className: `lane ${spans.length ? "" : "whole"}`, role: "group", ariaLabel: `${lane.label} ranges` },
        ...spans,
        h("span", "label", lane.label),
    );
    track.onpointerdown = (start) => {
        if ((start.target as HTMLElement).closest("button")) return;
        const pressed = frameUnder(clip, track, start);
        const index = lane.ranges.findIndex(([first, last]) => first <= pressed && pressed <= last);
        const [first, last] = lane.ranges[index] ?? [pressed, pressed];
        const fixed = pressed - first < last - pressed ? last : first;
        const element = spans[index] ?? track.appendChild(h("div", "span"));
        const spanAt = (event: PointerEvent): [number, number] => ordered(fixed, frameUnder(clip, track, event));
        drag(
            start,
            (event) => cover(clip, element, spanAt(event)),
            (event) => {
                const others = lane.ranges.filter((_, each) => each !== index);
                lane.change(
                    Math.abs(event.x - start.x) < 3
                        ? lane.ranges
                        : [...others, spanAt(event)].sort((a, b) => a[0] - b[0]),
                );
            },
        );
    };
    return track;
}
