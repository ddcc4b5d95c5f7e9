// node vhacd_driver.mjs PACKAGE_FOLDER MESH.json MOST_POINTS MOST_HULLS..
// Prints the hulls and the CPU time of the call alone, for each limit. The other options are V-HACD's own defaults.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, meshPath, mostPoints, ...limits] = process.argv.slice(2);
const { ConvexMeshDecomposition } = await import(pathToFileURL(resolve(folder, "lib/vhacd.js")));
const decomposer = await ConvexMeshDecomposition.create();
const { points, corners } = JSON.parse(readFileSync(meshPath, "utf8"));
const mesh = { positions: Float64Array.from(points), indices: Uint32Array.from(corners) };

const runs = limits.map((limit) => {
  const before = process.cpuUsage();
  const hulls = decomposer.computeConvexHulls(mesh, { maxHulls: +limit, maxVerticesPerHull: +mostPoints });
  const { user, system } = process.cpuUsage(before);
  return {
    seconds: (user + system) / 1e6,
    hulls: hulls.map((hull) => ({ points: [...hull.positions], corners: [...hull.indices] })),
  };
});
console.log(JSON.stringify(runs));
