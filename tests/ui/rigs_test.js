// From a plain clip to a rig: gizmos, keys on a layer, matching, sets, poses, and a prop in the wind.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { useStudio } = require("./harness");

const studio = useStudio((it) => {
    it.run("make_sample_project", ".", 30);
    it.run("sinew", "retarget", "mocap/walk.bvh", "--to", "mannequin.fbx", "-o", "walk.fbx");
});

const rig = () => studio.page.getByRole("region", { name: "Rig", exact: true });

async function press(name) {
    await rig().getByRole("button", { name, exact: true }).click();
    await studio.idle();
}

async function answer(text) {
    await studio.page.locator("dialog input").fill(text);
    await studio.page.keyboard.press("Enter");
    await studio.idle();
}

async function goTo(frame) {
    const field = studio.page.getByLabel("Frame", { exact: true });
    await field.fill(String(frame));
    await field.blur();
}

async function select(name) {
    const nodes = await studio.panel("Nodes");
    await nodes.getByRole("searchbox").fill(name);
    await nodes.getByText(name, { exact: true }).click();
    await rig().getByRole("heading", { name }).waitFor();
    await studio.idle();
}

function channel(file, node, name, frame, ...more) {
    const [take] = studio.result("key", "show", file, "--node", node, "--at", frame, ...more).takes;
    return take.nodes[0].channels.find((each) => each.name === name);
}

function position(file, node, frame) {
    const { nodes, samples } = studio.result("sample", file, "--take-index", 0, `--times=${frame / 30}`);
    const rows = samples[0].world[nodes.findIndex((each) => each.name === node)].flat();
    return [rows[3], rows[7], rows[11]];
}

function assertNear(got, wanted, tolerance) {
    assert.ok(Math.hypot(...got.map((value, axis) => value - wanted[axis])) < tolerance, `${got} is not ${wanted}`);
}

/** With the selection framed, the gizmo is in the middle. This drags its upward arrow. */
async function dragUpwardArrow(pixels) {
    const { page } = studio;
    const { x, y, width, height } = await page.locator(".viewport canvas").boundingBox();
    const [across, down] = [x + width / 2, y + 0.42 * height];
    await page.mouse.move(across, down);
    await page.locator("canvas[data-handle=Y]").waitFor();
    await page.mouse.down();
    await page.mouse.move(across + 20, down - pixels, { steps: 2 });
    await page.locator(".viewport.previewing").waitFor();
}

test("one click rigs a clip, and a dragged foot is keyed on a new layer", async () => {
    const { page } = studio;
    if (!process.env.SINEW_SCREENSHOTS) await page.keyboard.press("1"); // meshes are slow to draw in software
    await studio.open("walk.fbx");
    await studio.panel("Rig");
    await studio.photograph("rig-empty");
    await press("Rig the character");
    await rig().getByText("Click a control").waitFor();
    assert.ok(fs.existsSync(studio.path("walk.rig")));
    await rig().getByLabel("Layer", { exact: true }).selectOption("New layer…");
    await answer("Polish");
    await select("left_foot_ik");
    await page.keyboard.press("s");
    await page.locator(".ruler b[title='0 to 0']").waitFor();
    await goTo(12);
    await studio.idle();
    await page.keyboard.press("f");
    await studio.idle();
    await dragUpwardArrow(30);
    await page.keyboard.press("Escape");
    await page.mouse.up();
    await page.locator(".viewport:not(.previewing)").waitFor();
    await dragUpwardArrow(90);
    await page.mouse.up();
    await page.locator(".viewport:not(.previewing)").waitFor();
    await page.locator(".ruler b[title='12 to 12']").waitFor();
    await studio.saveAs("lifted.fbx");

    const [before, after] = ["walk.fbx", "lifted.fbx"].map((file) => position(file, "foot_l", 12));
    assert.ok(after[1] - before[1] > 3, `the foot went from ${before} to ${after}`);
    assertNear([after[0], after[2]], [before[0], before[2]], 0.01);
    assertNear(position("lifted.fbx", "foot_l", 0), position("walk.fbx", "foot_l", 0), 0.01);
    assert.ok(channel("lifted.fbx", "left_foot_ik", "translate", 12, "--layer", "Polish").keyed);
});

test("pickwalking, matching, a space, a rotation order and a set leave the pose alone", async () => {
    const { page } = studio;
    await rig().getByLabel("Layer", { exact: true }).selectOption({ index: 0 });
    await select("left_hand_ik");
    await page.keyboard.press("ArrowRight");
    await rig().getByRole("heading", { name: "right_hand_ik" }).waitFor();
    await press("IK");
    await rig().getByRole("button", { name: "IK", exact: true, pressed: true }).waitFor();
    await rig().getByLabel("space", { exact: true }).selectOption("chest");
    await studio.idle();
    await rig().getByRole("button", { name: "Rotation order" }).click();
    await page.getByRole("dialog").getByText("suggested").waitFor();
    await answer("zyx");
    await studio.command("Save the selection as a set");
    await answer("grip");
    await select("cog");
    await page.keyboard.press("d");
    await answer("grip");
    await rig().getByRole("heading", { name: "right_hand_ik" }).waitFor();
    await studio.saveAs("matched.fbx");

    const ik = [11, 12, 29].map((frame) => channel("matched.fbx", "right_arm_switch", "ik", frame).value[0]);
    assert.deepEqual(ik, [0, 1, 1]);
    const space = channel("matched.fbx", "right_hand_ik", "space", 20);
    assert.equal(space.attribute.choices[space.value[0]], "chest");
    assert.equal(studio.result("rotation-order", "matched.fbx", "--node", "right_hand_ik").nodes[0].order, "zyx");
    assertNear(position("matched.fbx", "hand_r", 20), position("walk.fbx", "hand_r", 20), 0.01);
});

test("a pose is saved with its picture, blended in by a drag, and applied mirrored", async () => {
    const { page } = studio;
    await select("left_arm_switch");
    await rig().getByLabel("curl", { exact: true }).fill("80");
    await page.keyboard.press("Enter");
    await studio.idle();
    const poses = await studio.panel("Poses");
    await poses.getByRole("button", { name: "Save pose" }).click();
    await answer("fist");
    const tile = poses.getByRole("button", { name: "fist" });
    await tile.locator("img[src^=blob]").waitFor();
    await page.keyboard.press("Control+Z");
    await studio.idle();
    const { width } = await tile.boundingBox();
    await studio.dragAlong(tile, 0.25, 0.25 + 40 / width);
    await studio.idle();
    await poses.getByRole("button", { name: "Mirrored" }).click();
    await tile.click();
    await studio.idle();
    await studio.saveAs("posed.fbx");
    const curls = ["left", "right"].map((side) => channel("posed.fbx", `${side}_arm_switch`, "curl", 12).value[0]);
    assertNear(curls, [20, 80], 1e-3);
});

test("a prop is attached, its wind is set for all frames during playback, and it is let go", async () => {
    const { page } = studio;
    await studio.command("Attach a prop");
    await answer("grapple");
    await rig().getByRole("button", { name: "Attach", exact: true, pressed: true }).waitFor();
    await press("Detach");
    await goTo(20);
    await rig().getByRole("button", { name: "Detach", pressed: true }).waitFor();
    await press("Attach");
    await select("grapple:root");
    const slider = rig().getByLabel("wave slider", { exact: true });
    await slider.hover();
    await page.keyboard.press("Space");
    await page.mouse.down();
    await page.locator(".viewport.previewing").waitFor();
    await page.keyboard.press("Space");
    await page.mouse.up();
    await page.locator(".viewport:not(.previewing)").waitFor();
    const wave = Number(await slider.inputValue());
    await studio.photograph("rig-prop");
    await studio.saveAs("wired.fbx");

    assert.ok(wave > 0);
    const waves = [0, 29].map((frame) => channel("wired.fbx", "grapple:root", "wave", frame).value[0]);
    assertNear(waves, [wave, wave], 1e-5);
    const holds = (frame) => studio.result("key", "show", "wired.fbx", "--node", "grapple:root", "--at", frame);
    assert.deepEqual(
        [11, 12, 19, 20].map((frame) => holds(frame).takes[0].nodes[0].prop.attached),
        [true, false, false, true],
    );
});

test("a character without animation gets controls and frames, and is scaled along one axis", async () => {
    const { page } = studio;
    await studio.open("mannequin.fbx");
    await press("Rig the character");
    await answer("walk.rig");
    await page.getByText("0 to 119 at 30 fps").waitFor();
    await select("cog");
    await page.keyboard.press("r");
    await page.keyboard.press("f");
    await studio.idle();
    await dragUpwardArrow(40);
    await page.mouse.up();
    await rig().locator(".field", { hasText: "Scale" }).locator(".keyed").waitFor();
    await studio.saveAs("tall.fbx");
    const [x, y, z] = channel("tall.fbx", "cog", "scale", 0).value;
    assert.ok(x === 1 && y > 1.2 && z === 1, `the scale is ${[x, y, z]}`);
});

test("a stock prop opens on its own, with time to animate in", async () => {
    await studio.command("Start from a stock prop");
    await answer("parachute");
    await answer("chute.fbx");
    await rig().getByLabel("canopy_fore slider", { exact: true }).waitFor();
    await studio.page.getByText("0 to 119 at 30 fps").waitFor();
    await studio.command("Lengthen the take");
    await answer("139");
    await studio.page.getByText("0 to 139 at 30 fps").waitFor();
    await studio.photograph("rig-wind");
});
