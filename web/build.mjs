// Bundles the page, and writes it as one C file: node build.mjs OUTPUT.c
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const folder = fileURLToPath(new URL(".", import.meta.url));
const { outputFiles } = await build({
    absWorkingDir: folder,
    entryPoints: { app: "src/main.ts" },
    outdir: "out",
    bundle: true,
    minify: true,
    target: "es2022",
    legalComments: "eof",
    write: false,
});

const files = [{ path: "index.html", contents: readFileSync(`${folder}index.html`) }, ...outputFiles];
const arrays = files.map(({ path, contents }) => {
    const symbol = `sn_web_${path.split(/[\\/]/).pop().replace(".", "_")}`;
    const bytes = contents.join(",").replace(/(.{200,}?,)/g, "$1\n");
    return `const unsigned char ${symbol}[] = {${bytes}};\nconst size_t ${symbol}_size = sizeof ${symbol};\n`;
});
writeFileSync(process.argv[2], `#include <stddef.h>\n${arrays.join("")}`);
