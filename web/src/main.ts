import "./style.css";
import "./panels/browser";
import "./panels/outliner";
import "./panels/curves";
import "./panels/log";
import "./tools/mirror";
import "./rigs";
import "./batch";
import "./tools/retarget";
import "./cutscenes";
import "./setpieces"; // last, so that a level that is shown gets the keys
import "./live";

import { call } from "./api";
import { emptyState, fill, h } from "./dom";
import { loadSettings } from "./settings";
import { listenForKeys } from "./shell/commands";
import { createDock } from "./shell/dock";
import { createDocumentTabs, createStatusBar } from "./shell/documents";
import { createToolbar } from "./shell/toolbar";
import * as studio from "./studio";
import { addTools } from "./tools/tool";
import { createTimeSlider } from "./view/time_slider";
import { createViewport } from "./view/viewport";

async function start(): Promise<void> {
    const [project, { documents }] = await Promise.all([
        call("project", {}),
        call("documents", {}),
        loadSettings(),
        studio.refreshFiles(),
    ]);
    document.title = `${project.name} – sinew`;
    studio.project.value = project;
    studio.documents.value = documents;
    studio.tell(...project.notes);
    addTools(project.operations);
    const middle = h("main", {}, createDocumentTabs(), createViewport(), createTimeSlider(), createDock("bottom"));
    fill(
        document.body,
        createToolbar(),
        h("div", "workspace", createDock("left"), middle, createDock("right")),
        createStatusBar(),
    );
    listenForKeys(document);
    addEventListener("focus", () => void studio.refreshFiles().catch(() => undefined));
    const last = documents.at(-1);
    if (last) await studio.attempt("Loading", () => studio.adopt(last));
}

start().catch((error: unknown) =>
    fill(document.body, emptyState(`${studio.errorText(error)} Open the address that \`sinew ui\` printed.`)),
);
