// The browser, the tools' previews, the time slider, saving, and the user's own layout and keys.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { useStudio } = require("./harness");

const ODD_NAME = "<img src=x onerror=alert(1)> größe.bvh";
const STAMP = `import os\nopen(os.path.join(os.path.dirname(__file__), "../marks.txt"), "a").write("x")\n`;

const studio = useStudio((it) => {
    it.run("make_sample_project", ".", 60);
    it.run("sinew", "retarget", "mocap/run.bvh", "--to", "mannequin.fbx", "-o", "run.fbx");
    fs.mkdirSync(it.path("library"));
    for (let clip = 0; clip < 7200; clip++) fs.linkSync(it.path("mocap/walk.bvh"), it.path(`library/walk_${clip}.bvh`));
    fs.copyFileSync(it.path("mocap/turn.bvh"), it.path(ODD_NAME));
    it.write("sinew.json", { rigs: { yard: { hero: "mannequin.fbx" } }, scripts: ["scripts"] });
    it.write("scripts/stamp.py", `# /// sinew\n# {"help": "Leave a mark", "saves": false}\n# ///\n${STAMP}`);
});

test("the browser draws few of thousands of clips, and searches and selects among them", async () => {
    const browser = studio.page.getByRole("region", { name: "Project" });
    await studio.photograph("empty");
    await browser.getByText(ODD_NAME).waitFor();
    await browser.getByText("library").click();
    await browser.getByText("walk_0.bvh").waitFor();
    assert.ok((await browser.getByRole("option").count()) < 60);
    await browser.getByText("library").click();
    await browser.getByRole("searchbox").fill("WALK_719 lib");
    await browser.getByText("walk_719.bvh").click();
    await browser.getByText("walk_7192.bvh").click({ modifiers: ["Shift"] });
    await browser.getByText("11 files, 4 selected").waitFor();
    await browser.getByRole("searchbox").fill("");
    await browser.getByText("run.fbx").dblclick();
    await studio.page.locator(".viewport[data-drawn]").waitFor();
});

test("a preview writes nothing, and an applied mirror of one arm over a range is saved", async () => {
    const original = fs.readFileSync(studio.path("run.fbx"));
    const mirror = await studio.panel("Mirror");
    await mirror.getByRole("button", { name: "Right arm" }).click();
    await studio.dragAlong(studio.page.getByRole("group", { name: "Right arm ranges" }), 20.5 / 60, 40.5 / 60);
    assert.equal(await mirror.getByLabel("Part", { exact: true }).inputValue(), "right-arm=20..40");
    await studio.page.getByLabel("Frame", { exact: true }).fill("27");
    await studio.page.locator(".viewport.previewing").waitFor();
    await studio.photograph("mirror");
    await mirror.getByLabel("Blend").fill("soon");
    await mirror.getByRole("alert").getByText("blend").waitFor();
    await mirror.getByLabel("Blend").fill("");
    await mirror.getByRole("button", { name: "Apply" }).click();
    await studio.page.getByRole("button", { name: "run.fbx •" }).waitFor();
    assert.deepEqual(fs.readFileSync(studio.path("run.fbx")), original);
    await studio.saveAs("mirrored.fbx");
    studio.run("sinew", "mirror", "run.fbx", "--part", "right-arm=20..40", "-o", "wanted.fbx");
    assert.deepEqual(fs.readFileSync(studio.path("mirrored.fbx")), fs.readFileSync(studio.path("wanted.fbx")));
});

test("events are added, dragged and deleted, and undo takes a deletion back", async () => {
    const { page } = studio;
    const lane = page.getByRole("group", { name: "Events" });
    await (await studio.panel("Footsteps")).getByRole("button", { name: "Apply" }).click();
    await studio.idle();
    const found = await lane.getByRole("button").count();
    await page.keyboard.press("m");
    await page.getByRole("dialog").getByRole("textbox").fill("Whoosh");
    await page.keyboard.press("Enter");
    await lane.getByRole("button", { name: "Whoosh at 27" }).hover();
    const { width } = await lane.boundingBox();
    await page.mouse.down();
    await lane.hover({ position: { x: (width * 33.5) / 60, y: 3 } });
    await page.mouse.up();
    await lane.getByRole("button", { name: "Whoosh at 33" }).focus();
    await page.keyboard.press("Delete");
    await lane.getByRole("button", { name: "Whoosh" }).waitFor({ state: "detached" });
    await page.keyboard.press("Control+Z");
    await lane.getByRole("button", { name: "Whoosh at 33" }).waitFor();
    assert.equal(await lane.getByRole("button").count(), found + 1);
    assert.doesNotMatch(await page.getByRole("status").textContent(), /nothing is saved/);

    const nodes = await studio.panel("Nodes");
    await nodes.getByRole("searchbox").fill("thigh");
    await nodes.getByText("thigh_l", { exact: true }).click();
    await (await studio.panel("Curves")).getByRole("button", { name: "Rotate X" }).waitFor();
    await studio.photograph("events");
    await studio.saveAs("tagged.glb");
    const [{ events }] = studio.result("events", "tagged.glb").takes;
    assert.equal(events.find((event) => event.name === "Whoosh").frame, 33);
    assert.ok(events.some((event) => event.name === "LeftFootstep"));
});

test("retargeting takes a role that was corrected by clicking, and an extra component", async () => {
    const pick = async (text) => {
        await studio.page.locator("dialog.palette input").fill(text);
        await studio.page.keyboard.press("Enter");
    };
    await studio.open("mocap/turn.bvh");
    const retarget = await studio.panel("Retarget");
    await retarget.getByText("Fill in: To.").waitFor();
    await retarget.getByLabel("To", { exact: true }).fill("mannequin.fbx");
    await retarget.getByText("Joint map").click();
    await retarget.getByRole("button", { name: "to left_toe ball_l" }).click();
    await pick("(none)");
    await retarget.getByRole("button", { name: "to left_toe +" }).waitFor();
    await retarget.getByRole("button", { name: "Add an extra component" }).click();
    for (const answer of ["rotation", "ball_l", "Head"]) await pick(answer);
    await studio.photograph("retarget");
    await retarget.getByRole("button", { name: "Apply" }).click();
    await studio.page.getByRole("button", { name: "turn.bvh •" }).waitFor();
    await studio.saveAs("turn.fbx");
    const call = ["retarget", "mocap/turn.bvh", "--to", "mannequin.fbx", "--rotation", "ball_l=Head"];
    studio.run("sinew", ...call, "--to-role", "left_toe=", "-o", "wanted.fbx");
    assert.deepEqual(fs.readFileSync(studio.path("turn.fbx")), fs.readFileSync(studio.path("wanted.fbx")));
    await studio.page.getByRole("button", { name: "Close turn.fbx" }).click();
    await studio.page.getByRole("button", { name: "Hide Retarget" }).click();
});

test("a file that has changed on disk is not overwritten unasked", async () => {
    const { page } = studio;
    studio.write("tagged.glb", "a colleague's work");
    await page.keyboard.press("Control+S");
    await page.getByRole("dialog").getByText("Replaces tagged.glb").waitFor();
    await studio.photograph("save");
    await page.keyboard.press("Enter");
    await page.getByRole("dialog", { name: "changed on disk" }).getByRole("button", { name: "Cancel" }).click();
    await studio.idle();
    assert.equal(fs.readFileSync(studio.path("tagged.glb"), "utf8"), "a colleague's work");
});

test("a script is offered with its help, and runs only when asked", async () => {
    const { page } = studio;
    await page.getByRole("toolbar").getByRole("button", { name: "Scripts" }).click();
    await page.getByRole("menuitem", { name: "Leave a mark" }).click();
    await studio.idle();
    await page.getByRole("region", { name: "Stamp" }).getByRole("button", { name: "Run" }).click();
    await studio.idle();
    assert.equal(fs.readFileSync(studio.path("marks.txt"), "utf8"), "x");
    await page.getByRole("button", { name: "Hide Stamp" }).click();
});

test("the layout, a pinned tool and a hotkey are there next time, and a panel pops out", async () => {
    const { page } = studio;
    await page.getByRole("button", { name: "Clean-up" }).click();
    await page.getByRole("button", { name: "Pin Smooth" }).click();
    await studio.photograph("menu");
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: "Move Curves" }).click();
    await page.getByRole("menuitem", { name: "Dock left" }).click();
    await page.getByRole("tab", { name: "Footsteps" }).dragTo(page.getByRole("tab", { name: "Mirror" }));
    await studio.command("Edit hotkeys");
    await page.getByRole("dialog").getByLabel("Hinge", { exact: true }).press("Alt+H");
    await page.getByRole("button", { name: "Done" }).click();
    await studio.idle();

    await page.reload();
    await page.getByRole("toolbar").getByRole("button", { name: "Smooth" }).waitFor();
    await page.locator(".dock.left").getByRole("region", { name: "Curves" }).waitFor();
    await page.keyboard.press("Alt+H");
    const order = await page.locator(".dock.right [role=tab]").evaluateAll((tabs) => tabs.map((tab) => tab.ariaLabel));
    assert.deepEqual(order, ["Footsteps", "Mirror", "Hinge"]);
    await page.getByRole("button", { name: "Move Hinge" }).click();
    const [popup] = await Promise.all([
        page.waitForEvent("popup"),
        page.getByRole("menuitem", { name: "Pop out" }).click(),
    ]);
    await popup.getByRole("button", { name: "Apply" }).click();
    await page.getByRole("button", { name: "tagged.glb •" }).waitFor();
});

test("the settings that version 1 stored are taken up", async () => {
    const { page } = studio;
    await studio.idle();
    fs.copyFileSync(`${__dirname}/../fixtures/v1/home/ui.json`, studio.path(".home/sinew/ui.json"));
    await page.reload();
    await page.getByRole("toolbar").getByRole("button", { name: "Hinge" }).waitFor();
    await page.locator(".dock.left").getByRole("region", { name: "Nodes" }).waitFor();
    assert.equal(await page.getByRole("toolbar").getByRole("button", { name: "Mirror" }).count(), 0);
});
