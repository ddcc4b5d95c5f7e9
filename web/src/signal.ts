/** A value that tells those who watch it when it is replaced. */
export class Signal<T> {
    private readonly watchers = new Set<(value: T) => void>();

    constructor(private current: T) {}

    get value(): T {
        return this.current;
    }

    set value(next: T) {
        if (next === this.current) return;
        this.current = next;
        for (const watcher of [...this.watchers]) watcher(next);
    }

    /** Returns what stops it. */
    watch(watcher: (value: T) => void): () => void {
        this.watchers.add(watcher);
        return () => this.watchers.delete(watcher);
    }
}

/** Runs now, and again whenever one of the signals changes. */
export function follow(signals: Pick<Signal<unknown>, "watch">[], run: () => void): void {
    for (const signal of signals) signal.watch(run);
    run();
}

/** Work that is asked for while it is under way runs once more afterwards, so a dragged slider builds no queue. */
export function coalesced(work: () => Promise<void>): () => Promise<void> {
    let running: Promise<void> | null = null;
    let isWanted = false;
    const drain = async (): Promise<void> => {
        try {
            while (isWanted) {
                isWanted = false;
                await work();
            }
        } finally {
            running = null;
        }
    };
    return () => {
        isWanted = true;
        return (running ??= drain());
    };
}
