// Prints, as JSON, the issues that Khronos's validator finds in a file.
'use strict';
const bytes = require('fs').readFileSync(process.argv[2]);
require('gltf-validator').validateBytes(bytes).then(report => console.log(JSON.stringify(report.issues)));
