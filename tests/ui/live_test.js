// The live stream in the viewport, with `sinew stream` as the performer.
"use strict";
const assert = require("node:assert/strict");
const dgram = require("node:dgram");
const { once } = require("node:events");
const fs = require("node:fs");
const { test } = require("node:test");
const { useStudio } = require("./harness");

const studio = useStudio((it) => it.run("make_sample_project", ".", 60));

/** Only the last few frames, which a socket holds however busy the machine is. */
function send(clip, lastFrame, port) {
    studio.run("sinew", "trim", `mocap/${clip}.bvh`, "--range", `${lastFrame - 3}..${lastFrame}`, "-o", "sent.bvh");
    studio.run("sinew", "stream", "sent.bvh", "--host", "127.0.0.1", "--port", port, "--speed", 20);
}

/** The first request after it takes the pose, and the second starts once that is shown. */
async function perform(clip, lastFrame, port) {
    send(clip, lastFrame, port);
    await studio.idle();
    for (let request = 0; request < 2; request++) await studio.page.waitForRequest("**/live_pose");
}

/** Pixels of the viewport in which that channel outweighs both others, as it does nowhere in the grey scenery. */
async function tintedPixels(channel) {
    const picture = (await studio.page.locator(".viewport > canvas").screenshot()).toString("base64");
    return studio.page.evaluate(
        async ([encoded, own]) => {
            const image = await createImageBitmap(new Blob([Uint8Array.from(atob(encoded), (it) => it.charCodeAt(0))]));
            const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
            context.drawImage(image, 0, 0);
            const BELOW_BUTTONS = 70;
            const { data } = context.getImageData(0, BELOW_BUTTONS, image.width, image.height - BELOW_BUTTONS);
            let count = 0;
            for (let at = 0; at < data.length; at += 4)
                count += [1, 2].every((other) => data[at + own] > data[at + ((own + other) % 3)] + 20);
            return count;
        },
        [picture, channel],
    );
}

async function post(route, body) {
    const address = new URL(studio.address);
    const headers = { "Content-Type": "application/json", "X-Sinew-Token": address.searchParams.get("token") };
    return fetch(new URL(`/api/${route}`, address), { method: "POST", headers, body: JSON.stringify(body) });
}

test("poses of a stream are frozen on a rig as coloured ghosts", async () => {
    const [RED, GREEN] = [0, 1];
    const live = await studio.panel("Live stream");
    const taken = dgram.createSocket("udp4").bind(0, "127.0.0.1").unref();
    await once(taken, "listening");
    await live.getByLabel("Port").fill(String(taken.address().port));
    await live.getByRole("button", { name: "Listen" }).click();
    await live.getByRole("alert").getByText(String(taken.address().port)).waitFor();
    taken.close();

    await live.getByLabel("Port").fill("0");
    await live.getByLabel("Rig", { exact: true }).fill("mannequin.fbx");
    await studio.command("Live: listen or stop");
    const [, port] = /127\.0\.0\.1:(\d+)$/.exec(await live.getByText("Waiting on").innerText());
    assert.ok(await live.getByRole("button", { name: "Freeze" }).isDisabled());
    await perform("walk", 8, port);
    await live.getByText("Silent on").waitFor();
    assert.deepEqual([await tintedPixels(RED), await tintedPixels(GREEN)], [0, 0]);
    await live.getByRole("button", { name: "Freeze" }).click();
    await perform("run", 16, port);
    await studio.page.keyboard.press("p");
    await live.getByText("Pose 2").waitFor();
    if (process.env.SINEW_SCREENSHOTS) await perform("run", 29, port);
    await live.getByRole("button", { name: "Frame all" }).click();
    await studio.photograph("live");
    await live.getByRole("button", { name: "Stop" }).click();
    await studio.idle();
    assert.ok((await tintedPixels(RED)) > 300 && (await tintedPixels(GREEN)) > 300);
    await live.getByRole("button", { name: "Remove Pose 1" }).click();
    await studio.idle();
    assert.equal(await tintedPixels(RED), 0);
    assert.equal((await post("live_pose", {})).ok, false);
});

test("a pose stands in metres where the clip ends, and no rig is read from outside the project", async () => {
    const { address } = await (await post("live_start", { port: 0, rig: "mannequin.fbx" })).json();
    send("run", 40, address.split(":")[1]);
    const bytes = await (await post("live_pose", {})).arrayBuffer();
    const points = new Float32Array(bytes, 4, 3 * new Uint32Array(bytes)[0]);
    const extent = (axis) => [Math.min, Math.max].map((pick) => pick(...points.filter((_, at) => at % 3 === axis)));
    studio.run("sinew", "retarget", "mocap/run.bvh", "--to", "mannequin.fbx", "-o", "run.glb");
    const { nodes, samples } = studio.result("sample", "run.glb", "--take-index", 0, `--times=${40 / 30}`);
    const hips = samples[0].world[nodes.findIndex((node) => /hips|pelvis/i.test(node.name))];
    const [[floor, top], [back, front]] = [extent(1), extent(2)];
    assert.ok(Math.abs(floor) < 0.03 && top > 1.6 && top < 1.9, `from ${floor} to ${top} m high`);
    assert.ok(back < hips[11] && hips[11] < front && front - back < 1, `${hips[11]} against ${back} to ${front} m`);
    assert.equal((await (await post("live_pose", {})).arrayBuffer()).byteLength, 4);
    await post("live_stop", {});
    assert.equal((await (await post("live_start", { port: 0, rig: "../hero.fbx" })).json()).code, "forbidden");
    const outside = `${studio.folder}-outside.json`;
    fs.writeFileSync(outside, "{}");
    test.after(() => fs.rmSync(outside));
    fs.symlinkSync(outside, studio.path("mannequin.character.json"));
    assert.equal((await (await post("live_start", { port: 0, rig: "mannequin.fbx" })).json()).code, "forbidden");
});
