// From a scene's table through stitching, trimming and reordering to its parts and a playblast.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { useStudio } = require("./harness");

const studio = useStudio((it) => it.run("make_sample_cutscene", "patrol", 10));

async function answer(verb) {
    await studio.page.getByRole("dialog").getByRole("button", { name: verb }).click();
}

test("a scene is stitched, edited on the shot track, and split", async () => {
    const { page } = studio;
    const scenes = await studio.panel("Scenes");
    await scenes.getByRole("button", { name: "guard" }).click();
    assert.deepEqual(await scenes.locator("tbody button").allTextContents(), ["1030", "1045"]);
    await scenes.getByRole("button", { name: "guard" }).click();
    await scenes.getByRole("button", { name: "Stitch" }).click();
    await answer("Stitch");

    const track = page.getByRole("listbox", { name: "Shots" });
    await track.getByText("1276–1285").waitFor();
    await studio.dragAlong(track, 0.87, 0.12);
    await track.getByRole("option").first().getByText("1045").waitFor();
    await studio.dragAlong(track, 0.997, 35.5 / 40);
    await track.getByText("40–45").waitFor();
    await track.getByRole("option", { name: "Shot 1030" }).click();
    await studio.photograph("cutscene");

    await page.getByRole("button", { name: "Split…" }).click();
    await answer("Split");
    await page.getByRole("region", { name: "Shot track" }).getByText("Wrote").waitFor();
    const read = (name) => JSON.parse(fs.readFileSync(studio.path(`patrol/patrol_parts/scene_data/${name}.json`)));
    assert.deepEqual(read("patrol").shots, ["1045", "1010", "1025", "1030"]);
    assert.equal(read("shot_1030").end_frame, 45);

    await page.getByRole("button", { name: "Playblast…" }).click();
    await answer("Playblast");
    await page.locator("video[src]").waitFor();
    assert.ok(fs.statSync(studio.path("patrol/patrol.mp4")).size > 1000);
});
