/** An audit's ranking. A click opens the take at its bad frame, with the joint selected. */
import type { Run } from "../api";
import { button, emptyState, fill, h, VirtualList } from "../dom";
import * as studio from "../studio";
import { titleOf } from "../tools/form";
import { type AuditedTake, type AuditReport, type Measure, MEASURES, MISMATCHES } from "./routes";
import type { RunView } from "./run_view";

type Order = Measure | "severity";

const sizeOf = (take: AuditedTake, order: Order): number =>
    order === "severity" ? take.severity : (take[order]?.value ?? -1);

export class AuditView implements RunView {
    private readonly head = h("div", "row ranking head");
    private readonly list = new VirtualList<AuditedTake>((take) => this.row(take));
    private readonly unreadable = h("div", "scroll");
    readonly pages = { Ranking: h("div", "stack", this.head, this.list.element), Failures: this.unreadable };
    private lines: string[] = [];
    private report: AuditReport | null = null;
    private isOver = false;
    private order: Order = "severity";
    private takes: AuditedTake[] = [];
    private opened: AuditedTake | null = null;

    constructor(private readonly folder: string) {
        this.list.element.onkeydown = (event) => {
            const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
            if (!move) return;
            event.preventDefault();
            const index = this.takes.indexOf(this.opened!) + move;
            if (!this.takes[index]) return;
            this.list.reveal(index);
            void this.open(this.takes[index], null);
        };
    }

    take(lines: string[], state: Run["state"]): void {
        this.lines = this.lines.concat(lines);
        this.isOver = state !== "running";
        if (!this.isOver || this.lines.at(-1) !== "}") return;
        this.report = JSON.parse(this.lines.join("")) as AuditReport;
        const failures = this.report.unreadable.map(({ file, error }) => h("p", "note error", `${file}: ${error}`));
        fill(this.unreadable, ...failures, !failures.length && emptyState("Every file was read."));
        this.rank("severity");
    }

    summary(): string {
        if (!this.report) return this.isOver ? "" : "Measuring";
        const { flagged, takes, unreadable } = this.report;
        return `${flagged} of ${takes.length} takes flagged${unreadable.length ? `, ${unreadable.length} unreadable` : ""}`;
    }

    progress(): number | null {
        return this.report && 1;
    }

    private rank(order: Order): void {
        const heading = (each: Order): HTMLElement => {
            const made = button(titleOf(each), () => this.rank(each), "flat", `Rank by ${each}`);
            made.ariaPressed = String(each === order);
            return made;
        };
        this.order = order;
        this.takes = this.report!.takes.toSorted((a, b) => sizeOf(b, order) - sizeOf(a, order));
        fill(this.head, heading("severity"), h("span", {}, "Take"), ...MEASURES.map(heading), h("span", {}, "Differs"));
        this.list.show(this.takes);
    }

    /** The one that the table is ranked by, or else the one that is furthest past its limit. */
    private worstMeasure(take: AuditedTake): Measure {
        if (this.order !== "severity") return this.order;
        const share = (each: Measure): number => sizeOf(take, each) / (this.report!.checks[each].limit || 0.5);
        return MEASURES.reduce((worst, each) => (share(each) > share(worst) ? each : worst));
    }

    private async open(take: AuditedTake, measure: Measure | null): Promise<void> {
        const place = take[measure ?? this.worstMeasure(take)];
        this.opened = take;
        this.list.draw();
        const path = this.folder === "." || !this.folder ? take.file : `${this.folder.replace(/\/$/, "")}/${take.file}`;
        await studio.openFile(path, take.take, place?.frame ?? null);
        const joint = studio.shown.value?.scene.nodes.find((node) => node.name === place?.joint);
        if (joint && this.opened === take) studio.select(joint.label, false);
    }

    private cell(take: AuditedTake, measure: Measure): HTMLElement {
        const place = take[measure];
        if (!place) return h("span", "number", "–");
        const className = `number ${take.flags.includes(measure) ? "flagged" : ""}`;
        const title = place.joint ? `${place.joint}, frame ${place.frame}` : "";
        const text = `${Math.round(place.value)}${measure === "flips" ? "" : " mm"}`;
        return h("span", { className, title, dataset: { measure } }, text);
    }

    private row(take: AuditedTake): HTMLElement {
        const differences = MISMATCHES.flatMap((check) => (take[check] ? [`${check} ${take[check]}`] : [])).join("; ");
        return h(
            "div",
            {
                className: "row ranking",
                role: "option",
                ariaSelected: String(take === this.opened),
                onclick: (event) => this.open(take, ((event.target as HTMLElement).dataset.measure as Measure) ?? null),
            },
            h("span", `number ${take.flags.length ? "flagged" : ""}`, take.severity.toFixed(1)),
            h("span", { className: "name", title: take.file }, take.file, h("i", "hint", ` ${take.take ?? ""}`)),
            ...MEASURES.map((measure) => this.cell(take, measure)),
            h("span", { className: "name flagged", title: differences }, differences),
        );
    }
}
