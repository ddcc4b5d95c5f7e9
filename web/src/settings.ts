/** The user's own choices, which the server keeps for the next launch. */
import { call, type Json, type Values } from "./api";
import { coalesced, Signal } from "./signal";
import { attempt } from "./studio";

let stored: Values = {};
const loaders: (() => void)[] = [];

const store = coalesced(async () => {
    await attempt("Saving the settings", () => call("settings", { value: stored }));
});

/** A signal whose value is kept. One of another shape than `usual` is ignored. */
export function setting<T>(key: string, usual: T): Signal<T> {
    const signal = new Signal(usual);
    const load = (): void => {
        const value = stored[key];
        if (value !== null && typeof value === typeof usual && Array.isArray(value) === Array.isArray(usual))
            signal.value = value as T;
    };
    load();
    loaders.push(load);
    signal.watch((value) => {
        if (stored[key] === value) return;
        stored[key] = value as Json;
        void store();
    });
    return signal;
}

export async function loadSettings(): Promise<void> {
    stored = (await call("settings", {})).value;
    for (const load of loaders) load();
}
