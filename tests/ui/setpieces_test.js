// A level from the wizard to a running game: playing, the timeline, typed forms, placing, saving and live update.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { useStudio } = require("./harness");

const LEVEL = "street.level.json";
const EFFECTS = fs.readFileSync(path.join(__dirname, "../../examples/two_stage/effects.timeline.json"), "utf8");
const EVENTS = `<definitions><event name="OpenRoute"><params>
    <param name="Lanes" uiname="Open lanes" type="Int" min="1" max="4" def="2"/>
    <param name="Gate" type="NodeId"><filter value="Animation"/></param></params></event></definitions>`;

const studio = useStudio((it) => {
    it.run("make_two_stage", ".");
    it.run("sinew", "setpiece", "export", "water_tower.fbx", "--asset", "Tower", "-o", "assets");
    it.write("effects.timeline.json", EFFECTS);
    it.write("dust.setpiece.json", { timelines: { main: { file: "dust.timeline.json" } } });
    it.write("dust.timeline.json", { entries: { puff: { kind: "debris" } } });
    it.write("events.xml", EVENTS);
    it.write(LEVEL, '{\n  "events": "events.xml"\n}\n');
});

const text = (name) => fs.readFileSync(studio.path(name), "utf8");
const json = (name) => JSON.parse(text(name));
const region = (name) => studio.page.getByRole("region", { name, exact: true });
const light = (words) => studio.page.getByRole("status").getByText(`${LEVEL}${words}`).waitFor();
const select = (panel, name) =>
    region(panel)
        .getByRole("option", { name, exact: true })
        .click({ position: { x: 90, y: 9 } });

async function type(label, value) {
    await region("Properties").getByLabel(label, { exact: true }).fill(String(value));
    await studio.page.evaluate(() => document.activeElement.blur());
    await studio.idle();
}

async function pick(...words) {
    for (const word of words) {
        await studio.page.locator("dialog.palette[open] input").fill(word);
        await studio.page.keyboard.press("Enter");
    }
}

async function save() {
    await studio.page.keyboard.press("Control+S");
    await light(": green");
}

async function goTo(seconds) {
    await studio.page.getByLabel("Level time").fill(String(seconds));
    await studio.page.locator(`.level-labels[data-frame="${Math.round(30 * seconds)}"]`).waitFor();
}

/** A click also starts the clock, which is stopped before it has moved. */
function fire(trigger) {
    return studio.page.getByRole("button", { name: `▶ ${trigger}` }).evaluate((button) => {
        button.click();
        document.querySelector(".level-transport .play").click();
    });
}

test("the wizard lists its changes, and then puts a two-stage asset into the level", async () => {
    await studio.page.getByText(LEVEL).dblclick();
    await light(": green");
    const wizard = await studio.panel("Wizard");
    await wizard.getByLabel("Stages", { exact: true }).check();
    await wizard.getByLabel("Approach", { exact: true }).fill("4");
    await wizard.getByLabel("Asset", { exact: true }).fill("assets/Tower_A.fbx");
    await wizard.getByText("tower_stage2").waitFor();
    assert.ok(!fs.existsSync(studio.path("tower.timeline.json")));
    await studio.photograph("wizard");
    await wizard.getByRole("button", { name: "Import" }).click();
    await region("Timeline").getByText("Action_Fall").waitFor();
    assert.deepEqual(Object.keys(json(LEVEL).triggers).sort(), ["tower_stage2", "tower_start"]);
});

test("a nested timeline plays on the runtime when its triggers are clicked", async () => {
    await studio.panel("Properties");
    await region("Timeline").getByRole("button", { name: "Add entry" }).click();
    await pick("timeline", "effects.timeline.json");
    await region("Timeline").getByText("rubble").waitFor();
    await studio.page.locator(".level-labels .off", { hasText: "tower_stage2" }).waitFor();
    await studio.page.getByRole("button", { name: "▶ tower_start" }).click();
    await studio.page.waitForFunction(() => document.querySelector(".level-labels").dataset.frame > 0);
    await studio.page.keyboard.press("Space");
    await goTo(3);
    await region("Timeline").getByText("paused").waitFor();
    assert.equal(await studio.page.locator(".level-labels [data-kind=emitter]").textContent(), "leak");
    assert.equal(await studio.page.locator(".level-labels .off").textContent(), "▶ tower_start");
    assert.equal(await studio.page.locator(".level-labels").getAttribute("data-debris"), "0");
    await fire("tower_stage2");
    await goTo(5.1); // 1.5 s before the pause and 2.1 s after it: the wave and the rubble start at 3.35 s
    await studio.page.locator(".level-labels [data-kind=area]").waitFor({ state: "attached" });
    assert.equal(await studio.page.locator(".level-labels").getAttribute("data-debris"), "120");
    await select("Timeline", "tower/main/effects/splash");
    await studio.photograph("level");
    await save();
});

test("an edit reaches the game's file before it is saved, and a red one does not", async () => {
    await region("Level").getByRole("button", { name: "Live" }).click();
    await select("Timeline", "tower/main/effects/rubble");
    await type("Count", 40);
    await studio.page.locator('.level-labels[data-debris="40"]').waitFor();
    const sent = fs.readFileSync(studio.path("street.snlevel"));
    assert.equal(text("effects.timeline.json"), EFFECTS);
    await type("Count", 5000);
    await light(" •: red, 1 to fix");
    await studio.photograph("red");
    assert.deepEqual(fs.readFileSync(studio.path("street.snlevel")), sent);
    await studio.page.keyboard.press("Control+Z");
    await save();
    assert.equal(text("effects.timeline.json"), EFFECTS.replace('"Count": 120', '"Count": 40'));
    studio.run("sinew", "setpiece", "build", LEVEL, "-o", "built.snlevel");
    assert.deepEqual(fs.readFileSync(studio.path("built.snlevel")), sent);
    await studio.page.keyboard.press("Control+Z");
    await light(" •: green");
    await save();
    assert.equal(text("effects.timeline.json"), EFFECTS);
});

test("entries are dragged, deleted and added, with a form of the game's own event", async () => {
    const bar = (name) => studio.page.getByRole("button", { name: `tower/main/effects/${name} bar` });
    await select("Timeline", "tower/main/effects/groan");
    await studio.dragAlong(bar("groan"), 1 / 6, 1 / 2); // a third of its 1.5 s
    await light(" •: green");
    await select("Timeline", "tower/main/effects/leak");
    await studio.page.keyboard.press("Delete");
    await bar("leak").waitFor({ state: "detached" });
    await studio.page.keyboard.press("A");
    await pick("OpenRoute");
    await light(" •: red");
    const gate = region("Properties").getByLabel("Gate");
    await gate.selectOption("tower");
    assert.deepEqual(await gate.locator("option").allTextContents(), ["", "tower"]);
    await type("Open lanes", 3);
    await type("Time (s)", 2);
    await studio.page.keyboard.press("A");
    await pick("new timeline");
    await studio.page.getByLabel("Name of the new timeline").last().fill("sparks");
    await studio.page.keyboard.press("Enter");
    await region("Properties").getByText("tower/main/effects/sparks").waitFor();
    await save();
    assert.deepEqual(json("sparks.timeline.json"), { entries: {} });
    const { leak, groan, openroute } = json("effects.timeline.json").entries;
    assert.deepEqual([leak, groan.time], [undefined, 0.5]);
    assert.deepEqual(openroute, { kind: "event", event: "OpenRoute", time: 2, params: { Gate: "tower", Lanes: 3 } });
});

test("a set piece and its trigger are placed, and a file that changed on disk is not replaced unasked", async () => {
    await region("Level").getByRole("button", { name: "+ Set piece" }).click();
    await pick("dust");
    await region("Properties").getByText("dust", { exact: true }).waitFor();
    await type("Position (m) X", 30);
    await region("Level").getByRole("button", { name: "+ Trigger" }).click();
    await region("Properties").getByText("dust_trigger").waitFor();
    await studio.photograph("trigger");
    await select("Level", "dust");
    await studio.page.keyboard.press("F"); // which puts its handle in the middle of the viewport
    await studio.idle();
    await studio.dragAlong(studio.page.locator(".viewport"), 0.5, 0.6);
    await studio.idle();
    const theirs = text(LEVEL).replace("{", '{"debris_pool": 99,');
    studio.write(LEVEL, theirs);
    await studio.page.keyboard.press("Control+S");
    await studio.page.getByRole("dialog", { name: "The file has changed on disk" }).waitFor();
    assert.equal(text(LEVEL), theirs);
    await studio.page.getByRole("button", { name: "Overwrite" }).click();
    await light(": green");
    const { setpieces, triggers, debris_pool } = json(LEVEL);
    assert.deepEqual([triggers.dust_trigger.starts, debris_pool], [["dust"], 99]);
    assert.ok(setpieces.dust.position[0] > 30.1 && setpieces.dust.position[0] < 33, String(setpieces.dust.position));
    assert.equal(studio.result("setpiece", "check", LEVEL).status, "green");
});

test("the report is shown and written", async () => {
    await region("Level").getByRole("button", { name: "Report" }).click();
    await region("Level report").getByText("dust").waitFor();
    await studio.photograph("report");
    await region("Level report").getByRole("button", { name: "Write CSV" }).click();
    await studio.page.getByText("Wrote street_report.csv").waitFor();
    assert.match(text("street_report.csv"), /Tower_A\.fbx/);
});

/** Calls a route as the page does, and gives the answer or the failure. */
async function post(route, body) {
    const { origin, searchParams } = new URL(studio.address);
    const headers = { "Content-Type": "application/json", "X-Sinew-Token": searchParams.get("token"), Origin: origin };
    const response = await fetch(`${origin}/api/${route}`, { method: "POST", headers, body: JSON.stringify(body) });
    return response.ok && route === "level_frames" ? new Float32Array(await response.arrayBuffer()) : response.json();
}

test("a frame has the tower lying at the 86 degrees that it was keyed to", async () => {
    const { build, nodes, assets } = await post("level", { path: LEVEL, edits: [] });
    const fires = [
        { trigger: "tower_start", frame: 0 },
        { trigger: "tower_stage2", frame: 60 },
    ];
    const floats = await post("level_frames", { build, fires, first: 300, count: 1 });
    const count = (thing) => nodes.filter((node) => node.thing === thing).length;
    const tank = count("trigger") + 2 * count("timeline") + 1 + 12 * assets[0].bones.indexOf("Joint_Tank");
    assert.ok(Math.abs((Math.atan2(floats[tank + 1], floats[tank]) * 180) / Math.PI - 86) < 0.1);
});

test("the routes keep inside the project, and refuse what is malformed", async (context) => {
    const outside = fs.mkdtempSync(`${studio.folder}-outside-`);
    context.after(() => fs.rmSync(outside, { recursive: true }));
    fs.writeFileSync(path.join(outside, "far.json"), '{"power_level": 77}');
    fs.symlinkSync(outside, studio.path("link"));
    const edit = (file, ...keys) => ({ path: LEVEL, edits: [{ file, keys, value: 1 }] });
    const { build } = await post("level", { path: LEVEL, edits: [] });
    for (const [code, route, body] of [
        ["forbidden", "level", { path: "link/far.json", edits: [] }],
        ["forbidden", "level", edit("link/far.json", "a")],
        ["forbidden", "level_save", edit(`../${path.basename(outside)}/new.level.json`, "a")],
        ["forbidden", "level_save", edit(".hidden.level.json", "a")],
        ["forbidden", "level_save", edit("rules.json", "a")],
        ["forbidden", "level_build", { build, output: "link/a.snlevel" }],
        ["exists", "level_build", { build, output: "built.snlevel" }],
        ["usage", "level_build", { build, output: LEVEL, overwrite: true }],
        ["usage", "level_save", edit("events.xml", "a")],
        ["usage", "level", edit(LEVEL)],
        ["input", "level", edit(LEVEL, "events", "a")],
        ["usage", "level_frames", { build: build + 1, fires: [], first: 0, count: 1 }],
        ["usage", "level_frames", { build, fires: [{ trigger: "a", frame: -1 }], first: 0, count: 1 }],
        ["limit", "level_frames", { build, fires: [], first: 0, count: 301 }],
    ])
        assert.equal((await post(route, body)).code, code, JSON.stringify(body));
    const edits = [{ file: LEVEL, keys: ["setpieces", "far"], value: { file: "link/far.json" } }];
    const { files, problems } = await post("level", { path: LEVEL, edits });
    assert.equal(files["link/far.json"], undefined);
    assert.match(problems[0].text, /outside the project/);
    assert.deepEqual(fs.readdirSync(outside), ["far.json"]);
});

test("removing a member leaves the other text as it is", async () => {
    for (const [before, key, after] of [
        ['\ufeff{\r\n  "a": 1,\r\n  "b": 2\r\n}', "a", '\ufeff{\r\n  "b": 2\r\n}'],
        ['{\n  "a": 1,\n  "b\\"" : [2, "}"]\n}', 'b"', '{\n  "a": 1\n}'],
        ['{ "": null }', "", "{}"],
        ['{"a": 1}', "b", '{"a": 1}'],
    ]) {
        studio.write("any.level.json", before);
        await post("level_save", {
            path: LEVEL,
            edits: [{ file: "any.level.json", keys: [key], value: null }],
            overwrite: true,
        });
        assert.equal(text("any.level.json"), after);
    }
});
