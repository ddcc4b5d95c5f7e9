// node vhacd_driver.js PACKAGE_FOLDER MESH.json MOST_POINTS MOST_HULLS
// Prints the hulls, and the CPU time of the call alone. The other options are V-HACD's own defaults.
'use strict';
const {readFileSync} = require('node:fs');
const {resolve} = require('node:path');
const {pathToFileURL} = require('node:url');

async function main(folder, meshPath, mostPoints, mostHulls) {
    const {ConvexMeshDecomposition} = await import(pathToFileURL(resolve(folder, 'lib/vhacd.js')));
    const decomposer = await ConvexMeshDecomposition.create();
    const {points, corners} = JSON.parse(readFileSync(meshPath, 'utf8'));
    const mesh = {positions: Float64Array.from(points), indices: Uint32Array.from(corners)};
    const before = process.cpuUsage();
    const hulls = decomposer.computeConvexHulls(mesh, {maxHulls: +mostHulls, maxVerticesPerHull: +mostPoints});
    const {user, system} = process.cpuUsage(before);
    console.log(JSON.stringify({
        seconds: (user + system) / 1e6,
        hulls: hulls.map((hull) => ({points: [...hull.positions], corners: [...hull.indices]})),
    }));
}

main(...process.argv.slice(2));
