/** Writes each green build of the level, saved or not, to the file that a running game watches. */
import { call, type Stamp } from "../api";
import { withConsent } from "../shell/dialogs";
import { coalesced, Signal } from "../signal";
import * as studio from "../studio";
import { level } from "./level";

export const isLive = new Signal(false);
export const builtPath = (path: string): string => path.replace(/(\.level)?\.json$/i, ".snlevel");

const written = new Map<string, Stamp>();
let livePath = "";

const send = coalesced(async () => {
    const { path, build } = level.value ?? {};
    if (path !== livePath) isLive.value = false;
    if (!isLive.value || !build) return;
    const output = builtPath(livePath);
    const answer = await studio.attempt("Updating the game", () =>
        withConsent((overwrite) =>
            call("level_build", { build, output, stamp: written.get(output) ?? null, overwrite }),
        ),
    );
    if (answer) written.set(output, answer.stamp);
    else isLive.value = false;
});

isLive.watch(() => {
    livePath = level.value?.path ?? "";
    if (isLive.value) void send();
});
level.watch(() => void send());
