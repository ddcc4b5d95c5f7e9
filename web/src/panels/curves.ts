/** Plots the curves of the selected node. Under a preview, those from before are dashed. */
import { call, type Curve } from "../api";
import type { Clip } from "../clip";
import { button, drag, emptyState, fill, h } from "../dom";
import { addPanel } from "../shell/dock";
import { coalesced, follow, type Signal } from "../signal";
import * as studio from "../studio";
import { cover, frameUnder, shareOf } from "../view/lanes";

const AXIS_COLORS: Record<string, string> = { X: "#ff6b5e", Y: "#6fd66f", Z: "#4da3ff" };
const MARGIN = 14;

const colorOf = (curve: Curve): string => AXIS_COLORS[curve.name.at(-1) ?? ""] ?? "#d9c35c";
const moves = (curve: Curve): boolean => curve.values.some((value) => Math.abs(value - curve.values[0]) > 1e-4);

async function curvesOf(clip: Clip | null): Promise<Curve[]> {
    const node = clip?.take ? studio.selectedNodes(clip).at(-1) : undefined;
    return clip && node !== undefined
        ? (await call("curves", { state: clip.state, take: clip.takeIndex, node })).curves
        : [];
}

function plot(canvas: HTMLCanvasElement, clip: Clip, now: Curve[], before: Curve[]): void {
    const { clientWidth: width, clientHeight: height } = canvas;
    const pen = Object.assign(canvas, {
        width: width * devicePixelRatio,
        height: height * devicePixelRatio,
    }).getContext("2d");
    const values = [...now, ...before].flatMap((curve) => curve.values);
    if (!pen || !values.length) return;
    const low = values.reduce((a, b) => Math.min(a, b));
    const span = Math.max(values.reduce((a, b) => Math.max(a, b)) - low, 1e-3);
    const x = (frame: number): number => shareOf(clip, frame + 0.5) * width;
    const y = (value: number): number => height - MARGIN - ((value - low) / span) * (height - 2 * MARGIN);
    const decade = 10 ** Math.floor(Math.log10(span / 4));
    const step = decade * ([1, 2, 5].find((factor) => factor * decade >= span / 6) ?? 10);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "10px system-ui";
    for (let line = Math.ceil(low / step); line * step <= low + span; line++) {
        pen.fillStyle = "#2c303a";
        pen.fillRect(0, Math.round(y(line * step)), width, 1);
        pen.fillStyle = "#8a93a6";
        pen.fillText(String(Number((line * step).toPrecision(6))), 4, y(line * step) - 2);
    }
    for (const curve of [...before, ...now]) {
        const isOld = before.includes(curve);
        Object.assign(pen, {
            strokeStyle: colorOf(curve),
            fillStyle: colorOf(curve),
            globalAlpha: isOld ? 0.5 : 1,
            lineWidth: 1.25,
        });
        pen.setLineDash(isOld ? [3, 3] : []);
        pen.beginPath();
        curve.values.forEach((value, index) => pen.lineTo(x(clip.start + index), y(value)));
        pen.stroke();
        for (const key of isOld || curve.keys.length * 5 > width ? [] : curve.keys)
            pen.fillRect(x(key) - 1.5, y(curve.values[clip.hold(key) - clip.start]) - 1.5, 3, 3);
    }
}

function createCurves(isShown: Signal<boolean>): HTMLElement {
    let [now, before]: Curve[][] = [[], []];
    const choices = new Map<string, boolean>();
    const isOn = (curve: Curve): boolean =>
        choices.get(curve.name) ?? moves(now.find((each) => each.name === curve.name) ?? curve);
    const [canvas, legend, head] = [h("canvas"), h("div", "legend"), h("div", "playhead")];
    const empty = emptyState("Select a joint or a control to see its curves.");
    const graph = h("div", "graph", canvas, head, empty);
    const drawLegend = (): void => {
        const clip = studio.shown.value;
        if (!clip || !isShown.value) return;
        cover(clip, head, [studio.frame.value, studio.frame.value]);
        now.forEach(
            (curve, index) =>
                (legend.children[index].lastChild!.textContent =
                    curve.values[studio.frame.value - clip.start]?.toFixed(2) ?? ""),
        );
    };
    const draw = (): void => {
        empty.hidden = now.length > 0;
        fill(
            legend,
            ...now.map((curve) => {
                const row = button(curve.name, () => (choices.set(curve.name, !isOn(curve)), draw()), "row");
                row.ariaPressed = String(isOn(curve));
                row.style.borderLeftColor = colorOf(curve);
                row.append(h("span", "detail"));
                return row;
            }),
        );
        if (studio.shown.value) plot(canvas, studio.shown.value, now.filter(isOn), before.filter(isOn));
        drawLegend();
    };
    const load = coalesced(async () => {
        if (!isShown.value) return;
        // A preview that has been replaced meanwhile is gone, and its successor asks again.
        [now, before] = await Promise.all(
            [studio.shown.value, studio.previewed.value && studio.applied.value].map((clip) =>
                curvesOf(clip).catch(() => []),
            ),
        );
        draw();
    });
    graph.onpointerdown = (start) => {
        const scrub = (event: PointerEvent): void =>
            void (studio.shown.value && (studio.frame.value = frameUnder(studio.shown.value, graph, event)));
        scrub(start);
        drag(start, scrub);
    };
    new ResizeObserver(draw).observe(graph);
    studio.frame.watch(drawLegend);
    follow([studio.shown, studio.selection, isShown], () => void load());
    return h("div", "curves", legend, graph);
}

addPanel({
    id: "curves",
    title: "Curves",
    detail: "Of the selected node",
    side: "bottom",
    group: "Window",
    create: createCurves,
});
