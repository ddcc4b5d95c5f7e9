/** What a run's tab shows of its standard output. */
import type { Run } from "../api";

export interface RunView {
    /** By the labels of their buttons. The first is shown at the start. */
    pages: Record<string, HTMLElement>;
    /** The lines since the last call. */
    take: (lines: string[], state: Run["state"]) => void;
    summary: () => string;
    /** From 0 to 1, or null while that is not known. */
    progress: () => number | null;
}
