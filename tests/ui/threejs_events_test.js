// The three.js module and its page (integrations/threejs), against the events file and sinew's own poses.
"use strict";
const assert = require("node:assert/strict");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { Studio } = require("./harness");

const ROOT = path.join(__dirname, "../..");
const studio = new Studio();
const server = http.createServer((request, response) => {
    const file = path.join(
        ROOT,
        request.url.startsWith("/node_modules/") ? "web" : "integrations/threejs",
        request.url,
    );
    fs.readFile(file, (error, content) => {
        response.writeHead(error ? 404 : 200, { "Content-Type": `text/${/js$/.test(file) ? "javascript" : "html"}` });
        response.end(content);
    });
});

before(async () => {
    studio.run("make_sample_project", ".");
    studio.run("sinew", "retarget", "mocap/walk.bvh", "--to", "mannequin.glb", "-o", "walk.glb");
    studio.run("sinew", "footsteps", "walk.glb", "-o", "walk.glb");
    await once(server.listen(0, "127.0.0.1"), "listening");
    await studio.openBrowser();
    await studio.page.setViewportSize({ width: 720, height: 360 });
    await studio.page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
});

after(async () => {
    await studio.stop();
    server.close();
});

/**
 * Plays a clip of 1 s that moves a joint from x = 0 to 100, and lists what fires as "name@x", with "/" before the
 * name of a span that is left.
 */
function play(steps, { action = {}, mixerScale = 1, stored, prepare } = {}) {
    stored ??= {
        version: 1,
        events: [
            { name: "Start", time: 0 },
            { name: "Step", time: 0.25 },
            { name: "Span", time: 0.5, duration: 0.2 },
        ].map((event) => ({ ...event, joint: "rig:foot.L" })),
        removed: [{ name: "Gone", time: 0.1 }],
    };
    return studio.page.evaluate(
        async ({ steps, settings, mixerScale, stored, prepare }) => {
            const THREE = await import("three");
            const { SinewEvents } = await import("./sinew-events.mjs");
            const foot = Object.assign(new THREE.Bone(), { name: "rigfootL" });
            const track = new THREE.VectorKeyframeTrack("rigfootL.position", [0, 1], [0, 0, 0, 100, 0, 0]);
            const clip = new THREE.AnimationClip("Walk", 1, [track]);
            clip.userData.sinew_events = stored;
            const mixer = new THREE.AnimationMixer(new THREE.Group().add(foot));
            mixer.timeScale = mixerScale;
            const events = new SinewEvents(mixer, [clip]);
            const fired = [];
            const note = ({ type, name, node }) =>
                fired.push(`${type === "spanend" ? "/" : ""}${name}${node ? "@" + Math.round(node.position.x) : ""}`);
            events.addEventListener("event", note);
            events.addEventListener("spanend", note);
            const action = Object.assign(mixer.clipAction(clip), settings, {
                loop: THREE[settings.loop ?? "LoopRepeat"],
            });
            action.play();
            if (prepare) action[prepare[0]](...prepare.slice(1));
            for (const step of steps) events.update(step);
            return fired.join(" ");
        },
        { steps, settings: action, mixerScale, stored, prepare },
    );
}

const ROUND = "Start@0 Step@25 Span@50 /Span@70";
const BACK = "Span@70 /Span@50 Step@25";

test("each event fires once a round, in its own pose, whatever the steps", async () => {
    const expected = `${ROUND} ${ROUND} Start@0 Step@25`;
    for (const steps of [[2.3], Array(138).fill(1 / 60), [0, 0.25, 0, 0.25, 0.5, 1, 0.3]])
        assert.equal(await play(steps), expected);
    assert.equal(await play([0.1, 0.13], { action: { timeScale: 5 }, mixerScale: 2 }), expected);
    assert.equal(await play([-2.3], { action: { timeScale: -1 } }), expected);
});

test("in reverse a span is entered at its end", async () => {
    const expected = `Step@25 Start@100 ${BACK}`;
    assert.equal(await play([1.2], { action: { time: 0.4, timeScale: -1 } }), expected);
    assert.equal(await play([0.6, 0.6], { action: { time: 0.4 }, mixerScale: -1 }), expected);
    assert.equal(await play([0.4, -1.2]), `Start@0 Step@25 ${expected}`);
    assert.equal(await play([2.3], { action: { loop: "LoopPingPong" } }), `${ROUND} ${BACK} Start@0 Step@25`);
});

test("an action that ends fires up to its last moment, and no more", async () => {
    const stored = { events: [0, 1, 1.01].map((time) => ({ name: `At${time}`, time })) };
    assert.equal(await play([5, 5], { stored, action: { loop: "LoopOnce" } }), "At0 At1 At1.01");
    const back = { loop: "LoopOnce", clampWhenFinished: true, time: 1, timeScale: -1 };
    assert.equal(await play([5, 5], { stored, action: back }), "At1.01 At1 At0");
    assert.equal(await play([5], { action: { repetitions: 2 } }), `${ROUND} ${ROUND}`);
});

test("an action that is paused, unseen or yet to start fires nothing", async () => {
    for (const action of [{ paused: true }, { weight: 0 }, { enabled: false }, { timeScale: 0 }])
        assert.equal(await play([2], { action }), "");
    assert.equal(await play([2], { prepare: ["stop"] }), "");
    assert.equal(await play([0.9], { prepare: ["startAt", 1] }), "");
    assert.match(await play(Array(100).fill(0.02), { prepare: ["halt", 0.8] }), /^Start@0 Step@2[45]$/);
});

test("faulty and newer events are refused", async () => {
    await assert.rejects(play([], { stored: { version: 2 } }), /"Walk" are of version 2/);
    await assert.rejects(play([], { stored: { events: [{ name: "Step" }] } }), /"Walk" each need a name and a time/);
});

test("the page leaves a footprint under the foot at each step of the events file", async () => {
    const { page } = studio;
    await page.getByLabel("Speed").fill("0");
    await page.getByLabel("GLB file").setInputFiles(studio.path("mannequin.glb"));
    await page.getByText("mannequin.glb: it has no events").waitFor();
    await page.getByLabel("GLB file").setInputFiles(studio.path("walk.glb"));
    await page.getByText("walk", { exact: true }).waitFor();

    const [take] = JSON.parse(fs.readFileSync(studio.path("walk.events.json"))).takes;
    const steps = take.events.filter((event) => event.name.endsWith("Footstep"));
    const times = steps.map((step) => step.time);
    const { nodes, samples } = studio.result("sample", "walk.glb", `--times=${times}`);
    const prints = await page.evaluate(
        async (seconds) => {
            const { advance, footprints } = await import("./footprints.mjs");
            advance(seconds);
            return footprints.children.map(({ name, position }) => ({ name, x: position.x, z: position.z }));
        },
        times.at(-1) + 0.25,
    );
    assert.ok(steps.length >= 5);
    assert.deepEqual(
        prints.map((print) => print.name),
        steps.map((step) => step.name),
    );
    steps.forEach((step, i) => {
        const { 3: x, 11: z } = samples[i].world[nodes.findIndex((node) => node.name === step.joint)];
        assert.ok(Math.hypot(prints[i].x - x, prints[i].z - z) < 0.001, `${JSON.stringify(prints[i])}: ${x}, ${z}`);
    });
    if (process.env.SINEW_SCREENSHOTS)
        await page.screenshot({ path: path.join(process.env.SINEW_SCREENSHOTS, "threejs-footprints.png") });

    await page.getByLabel("Speed").fill("8");
    await page.evaluate(async () => (window.footprints = (await import("./footprints.mjs")).footprints));
    await page.waitForFunction((count) => window.footprints.children.length > count, steps.length);
});
