// Prints every error and warning that Khronos's validator finds in the files named.
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

/** @param {string} path */
async function check(path) {
  const report = await validateBytes(new Uint8Array(readFileSync(path)));
  for (const { code, message, pointer } of report.issues.messages.filter((m) => m.severity < 2)) {
    console.log(`${path}: ${code} at ${pointer}: ${message}`);
  }
}

process.argv.slice(2).forEach(check);
