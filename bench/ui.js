// By the clock, in Chromium: from the launch to the first view, and from a changed option to its preview.
"use strict";
const fs = require("node:fs");
const { Studio } = require("../tests/ui/harness");

const [CLIPS, FRAMES, ROUNDS] = [7200, 300, 9];
const BROWSER_START = 3000; // Chromium's own start-up goes on after its first page is there
const [MOST_FIRST_VIEW, MOST_PREVIEW] = [1000, 100];

/** In the page. It ends when the viewport has issued the drawing of the new state. */
function timeChange(field, value) {
    
    const viewport = document.querySelector(".viewport");
    const [earlier, start] = [viewport.dataset.drawn, performance.now()];
    return new Promise((resolve) => {
        const observer = new MutationObserver(() => {
            if (viewport.dataset.drawn === earlier) return;
            observer.disconnect();
            resolve(performance.now() - start);
        });
        observer.observe(viewport, { attributes: true });
        field.value = value;
        field.dispatchEvent(new Event("input", { bubbles: true }));
    });
}

async function medianPreview(studio, panel, label, values) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
        await studio.idle();
        await studio.page.screenshot(); // waits out the last drawing, which is slow without a graphics card
        times.push(await panel.getByLabel(label, { exact: true }).evaluate(timeChange, values[round % 2]));
    }
    return times.sort((a, b) => a - b)[ROUNDS >> 1];
}

async function measure(studio) {
    const start = Date.now();
    await studio.launch();
    await studio.page.getByText("walk.fbx", { exact: true }).waitFor();
    const painted = await studio.page.waitForFunction(() => {
        const [paint] = performance.getEntriesByName("first-contentful-paint");
        return paint && performance.timeOrigin + paint.startTime;
    });
    const rows = [["First view, with 7,200 files listed", (await painted.jsonValue()) - start, MOST_FIRST_VIEW]];
    await studio.open("walk.fbx");
    const mirror = await studio.panel("Mirror");
    rows.push(["Mirror", await medianPreview(studio, mirror, "Part", ["arms", "body"]), MOST_PREVIEW]);
    await studio.open("mocap/walk.bvh");
    const retarget = await studio.panel("Retarget");
    await retarget.getByLabel("To", { exact: true }).fill("mannequin.fbx");
    rows.push(["Retarget", await medianPreview(studio, retarget, "Fingers", ["off", "on"]), MOST_PREVIEW]);
    return rows;
}

async function main() {
    const studio = new Studio();
    studio.run("make_sample_project", ".", FRAMES);
    studio.run("sinew", "retarget", "mocap/walk.bvh", "--to", "mannequin.fbx", "-o", "walk.fbx");
    fs.mkdirSync(studio.path("library"));
    for (let clip = 0; clip < CLIPS; clip++) fs.linkSync(studio.path("walk.fbx"), studio.path(`library/${clip}.fbx`));
    try {
        await studio.openBrowser();
        await studio.page.waitForTimeout(BROWSER_START);
        for (const [name, time, most] of await measure(studio)) {
            console.log(`${name}: ${time.toFixed(0)} ms${time > most ? `, which misses ${most} ms` : ""}`);
            if (time > most) process.exitCode = 1;
        }
    } finally {
        await studio.stop();
    }
}

main();
