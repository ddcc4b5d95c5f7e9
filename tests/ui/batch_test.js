// Recipes with their options and files, runs side by side, cancelling, and the audit's ranking.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { useStudio } = require("./harness");

const ODD_NAME = "<b>größe.bvh";
const [POP_FRAME, POP_CENTIMETRES] = [23, 40];

/** The root of one frame jumps sideways. */
function withPop(bvh) {
    const lines = bvh.split("\n");
    const line = lines.findIndex((each) => each.startsWith("Frame Time")) + 1 + POP_FRAME;
    lines[line] = lines[line].replace(/\S+/, (x) => String(Number(x) + POP_CENTIMETRES));
    return lines.join("\n");
}

const studio = useStudio((it) => {
    it.run("make_sample_project", ".", 60);
    it.write(`mocap/day2/${ODD_NAME}`, withPop(fs.readFileSync(it.path("mocap/walk.bvh"), "utf8")));
    it.write("mocap/cut_off.bvh", "HIERARCHY\nROOT Hips\n{");
    it.write("stuck.py", "import sys, time\nopen('started.txt', 'w').write(' '.join(sys.argv[2:]))\ntime.sleep(100)\n");
    it.write("stuck.json", {
        rootdir: "mocap",
        extensions: ["bvh"],
        files: ["walk.bvh"],
        batchscript: "stuck.py",
        options: [
            { type: "label", text: "Farm queue:" },
            { type: "lineedit", cmd_arg: "--jobs" },
        ],
    });
});

const region = (name) => studio.page.getByRole("region", { name, exact: true });
const runTab = (name) => region("Runs").getByRole("tab", { name, exact: true });

test("a stock recipe runs with its options beside a slow one, which is then cancelled", async () => {
    const [batch, runs] = [await studio.panel("Batch"), region("Runs")];
    await batch.getByLabel("Recipe", { exact: true }).selectOption("stuck.json");
    await batch.getByLabel("Farm queue").fill("-night shift");
    await batch.getByText("1 clip: stuck.py").waitFor();
    await batch.getByRole("button", { name: "Run" }).click();
    await runs.getByText("0 of 1 · mocap/walk.bvh").waitFor();

    await batch.getByLabel("Recipe", { exact: true }).selectOption("retarget-delivery");
    await batch.getByText("Fill in the fields").waitFor();
    await batch.getByLabel("The rig to put the motion on").fill("mannequin.fbx");
    await batch.getByRole("alert").getByText("there is no folder delivery").waitFor();
    assert.ok(await batch.getByRole("button", { name: "Run" }).isDisabled());
    await batch.getByLabel("The folder of clips").fill("mocap");
    await batch.getByLabel("Their names").fill("{stem}");
    await batch.getByLabel("Tag footsteps").uncheck();
    await batch.getByText("5 clips: retarget", { exact: true }).waitFor();
    await batch.getByText(`mocap/day2/${ODD_NAME}`).waitFor();
    await batch.getByLabel("Only these clips").fill("day2\nwalk.bvh\ncut*");
    await batch.getByText("3 clips").waitFor();
    assert.ok(!fs.existsSync(studio.path("retargeted")));
    await batch.getByRole("button", { name: "Run" }).click();
    await runs.getByText("2 built, 1 failed", { exact: true }).waitFor();
    await runTab("stuck.json").getByTitle("running").waitFor();
    await studio.photograph("batch");
    assert.deepEqual(fs.readdirSync(studio.path("retargeted"), { recursive: true }).sort(), [
        "day2",
        `day2/${ODD_NAME.replace("bvh", "fbx")}`,
        "walk.fbx",
    ]);
    studio.run("sinew", "retarget", "mocap/walk.bvh", "--to", "mannequin.fbx", "-o", "walk.fbx");
    assert.deepEqual(fs.readFileSync(studio.path("retargeted/walk.fbx")), fs.readFileSync(studio.path("walk.fbx")));
    await runs.getByRole("button", { name: "Failures" }).click();
    await runs.getByRole("option", { name: "walk.bvh" }).waitFor({ state: "detached" });
    assert.match(await runs.getByRole("option").innerText(), /mocap\/cut_off\.bvh/);
    await runs.getByRole("button", { name: "Log" }).click();
    await runs.getByRole("log").getByText("failed: mocap/cut_off.bvh").waitFor();

    await runs.getByRole("button", { name: "Close retarget-delivery" }).click();
    while (!fs.existsSync(studio.path("started.txt"))) await runTab("stuck.json").getByTitle("running").hover();
    await studio.idle();
    await studio.page.reload();
    await runs.getByRole("button", { name: "Cancel" }).click();
    await runTab("stuck.json").getByTitle("cancelled").waitFor();
    await runs.getByText("1 not done", { exact: true }).waitFor();
    assert.equal(await runTab("retarget-delivery").count(), 0);
    assert.equal(fs.readFileSync(studio.path("started.txt"), "utf8"), "--jobs=-night shift");
    assert.equal(await batch.getByLabel("The folder of clips").inputValue(), "mocap");
});

test("a click on the audit's worst take opens it at the planted frame", async () => {
    const [audit, runs] = [await studio.panel("Audit"), region("Runs")];
    await audit.getByLabel("Folder").fill("mocap");
    await audit.getByRole("button", { name: "Audit", exact: true }).click();
    await runs.getByText("1 of 4 takes flagged, 1 unreadable", { exact: true }).waitFor();
    const worst = runs.getByRole("option").first();
    assert.ok((await worst.innerText()).includes(`day2/${ODD_NAME}`));
    await worst.locator("[data-measure=pop]").click();
    await studio.page.locator(`.documents [aria-selected=true][title="mocap/day2/${ODD_NAME}"]`).waitFor();
    await studio.page.locator(`.viewport[data-drawn$=":${POP_FRAME}"]`).waitFor();
    await studio.page.locator(".caption", { hasText: "Hips" }).waitFor();
    await studio.command("Batch");
    await studio.photograph("audit");
    await runs.getByRole("button", { name: "Failures" }).click();
    await runs.getByText("cut_off.bvh: ").waitFor();
});

test("no recipe or audit is started on what lies outside the project", async () => {
    const outside = fs.mkdtempSync(`${studio.folder}-outside-`);
    test.after(() => fs.rmSync(outside, { recursive: true }));
    fs.copyFileSync(studio.path("mocap/walk.bvh"), `${outside}/walk.bvh`);
    fs.copyFileSync(studio.path("recipe.json"), `${outside}/recipe.json`);
    fs.writeFileSync(`${outside}/list.txt`, "walk.bvh");
    fs.mkdirSync(studio.path("linked"));
    fs.symlinkSync(`${outside}/walk.bvh`, studio.path("linked/walk.bvh"));
    fs.symlinkSync(`${outside}/list.txt`, studio.path("linked/run.events.json"));
    fs.symlinkSync(outside, studio.path("door"));
    const address = new URL(studio.address);
    const headers = { "Content-Type": "application/json", "X-Sinew-Token": address.searchParams.get("token") };
    const codeOf = async (route, body) =>
        (
            await (
                await fetch(new URL(`/api/${route}`, address), { method: "POST", headers, body: JSON.stringify(body) })
            ).json()
        ).code;

    const sound = { rootdir: "mocap", extensions: ["bvh"], steps: [], output: "copies/{folder}/{stem}.fbx" };
    const codeWith = (route, change) => {
        studio.write("tried.json", { ...sound, ...change });
        return codeOf(route, { recipe: "tried.json", values: {} });
    };
    assert.equal(await codeWith("recipe_files", {}), undefined);
    for (const change of [
        { rootdir: outside },
        { rootdir: "linked" },
        { output: "door/{stem}.fbx" },
        { output: "linked/{stem}.fbx" },
        { output: ".git/{stem}.fbx" },
        { "file-list": `${outside}/list.txt` },
        { steps: [{ op: "retarget", to: "door/walk.bvh" }] },
        { options: [{ type: "file", name: "extra", default: "door/list.txt" }] },
    ])
        assert.equal(await codeWith("batch", change), "forbidden", JSON.stringify(change));
    for (const [route, body] of [
        ["recipe", { recipe: "door/recipe.json" }],
        ["batch", { recipe: "animation-export", values: { from: "mocap", into: outside } }],
        ["audit", { folder: "door", values: {} }],
        ["audit", { folder: "linked", values: {} }],
        ["audit", { folder: "mocap", values: { reference: "door/walk.bvh" } }],
    ])
        assert.equal(await codeOf(route, body), "forbidden", JSON.stringify(body));
    assert.ok(await codeOf("audit", { folder: "mocap", values: { output: `${outside}/report.txt` } }));
    assert.deepEqual(fs.readdirSync(outside).sort(), ["list.txt", "recipe.json", "walk.bvh"]);
});
