// Starts `sinew ui` on a generated project, and opens it in Chromium. $SINEW_BUILD is the build folder.
// With $SINEW_SCREENSHOTS set to a folder, `studio.photograph` saves pictures there.
"use strict";
const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const readline = require("node:readline");
const { after, before } = require("node:test");
const { chromium } = require("playwright-core");

const BUILD = path.resolve(process.env.SINEW_BUILD ?? path.join(__dirname, "../../build"));
const PATIENCE = 60000;
const FLAGS = ["--disable-quic", "--disable-background-networking", "--enable-unsafe-swiftshader"];

function findChromium() {
    const places = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
    return places.find((place) => fs.existsSync(place));
}

class Studio {
    constructor() {
        this.folder = fs.mkdtempSync(path.join(os.tmpdir(), "sinew-ui-"));
        this.faults = [];
    }

    path(name) {
        return path.join(this.folder, name);
    }

    write(name, content) {
        fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
        fs.writeFileSync(this.path(name), typeof content === "string" ? content : JSON.stringify(content));
    }

    /** Runs a program of the build in the project. */
    run(program, ...words) {
        return execFileSync(path.join(BUILD, program), words.map(String), {
            cwd: this.folder,
            stdio: "pipe",
            encoding: "utf8",
            maxBuffer: 1 << 28,
        });
    }

    result(...words) {
        return JSON.parse(this.run("sinew", ...words, "--json"));
    }

    async start() {
        await this.openBrowser();
        await this.launch();
    }

    async openBrowser() {
        this.browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
        const size = process.env.SINEW_SCREENSHOTS ? { width: 1440, height: 860 } : { width: 1200, height: 640 };
        this.page = await this.browser.newPage({ viewport: size });
        this.page.setDefaultTimeout(PATIENCE);
        this.page.on("pageerror", (error) => this.faults.push(error.stack));
    }

    async launch() {
        this.server = spawn(path.join(BUILD, "sinew"), ["ui", this.folder, "--no-browser", "--port", "0"], {
            stdio: ["ignore", "pipe", "inherit"],
            env: { ...process.env, HOME: this.path(".home"), XDG_CONFIG_HOME: this.path(".home") },
        });
        [this.address] = await once(readline.createInterface(this.server.stdout), "line");
        await this.page.goto(this.address);
        await this.page.getByRole("toolbar").waitFor();
    }

    async stop() {
        await this.browser?.close();
        if (this.server?.kill()) await once(this.server, "exit");
        fs.rmSync(this.folder, { recursive: true });
        assert.deepEqual(this.faults, []);
    }

    async choose(keys, text) {
        await this.page.keyboard.press(keys);
        await this.page.locator("dialog.palette input").fill(text);
        await this.page.keyboard.press("Enter");
        await this.page.locator("dialog.palette input", { hasText: text }).waitFor({ state: "detached" });
    }

    /** Runs a command by its name in the palette. */
    command(label) {
        return this.choose("Control+K", label);
    }

    async panel(title) {
        await this.command(title);
        return this.page.getByRole("region", { name: title, exact: true });
    }

    async open(name) {
        await this.choose("Control+O", name);
        await this.page.locator(`.documents [aria-selected=true][title="${name}"]`).waitFor();
        await this.idle();
    }

    /** Until no work is under way, and what it gave has been drawn. */
    async idle() {
        for (let round = 0; round < 2; round++) {
            await this.page.waitForFunction(
                () => document.querySelector(".busy").hidden && !document.querySelector("[aria-busy=true]"),
            );
            await this.page.evaluate(() => new Promise(requestAnimationFrame));
        }
    }

    async saveAs(name) {
        await this.page.keyboard.press("Control+S");
        await this.page.getByRole("dialog").getByLabel("File").fill(name);
        await this.page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
        await this.page.getByRole("status").getByText(`Saved ${name}`).waitFor();
        await this.idle();
    }

    /** Drags along an element, between two shares of its width. */
    async dragAlong(locator, from, to) {
        const { x, y, width, height } = await locator.boundingBox();
        await this.page.mouse.move(x + from * width, y + height / 2);
        await this.page.mouse.down();
        await this.page.mouse.move(x + to * width, y + height / 2);
        await this.page.mouse.up();
    }

    async photograph(name) {
        if (!process.env.SINEW_SCREENSHOTS) return;
        await this.idle();
        await this.page.screenshot({ path: path.join(process.env.SINEW_SCREENSHOTS, `${name}.png`) });
    }
}

/** One studio for all the tests of a file. `prepare` fills its project. */
function useStudio(prepare) {
    const studio = new Studio();
    before(async () => {
        prepare(studio);
        await studio.start();
    });
    after(() => studio.stop());
    return studio;
}

module.exports = { Studio, useStudio };
