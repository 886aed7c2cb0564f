// Bundles the extension and its preview into out/, with the licences of the packages that went in.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

process.chdir(import.meta.dirname);
rmSync("out", { recursive: true, force: true });

const common = /** @type {const} */ ({ bundle: true, minify: true, metafile: true, outdir: "out" });
const results = await Promise.all([
  build({ ...common, entryPoints: ["src/extension.ts"], platform: "node", target: "node20", external: ["vscode"] }),
  build({ ...common, entryPoints: ["webview/preview.ts", "webview/preview.css"], loader: { ".woff2": "file" } }),
  build({ ...common, entryPoints: ["../syntaxes/*.json"], loader: { ".json": "copy" } }),
]);

const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
const licences = [...packages].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} has no licence file`);
  return `==== ${folder.replace(/^.*node_modules\//, "")}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
});
writeFileSync("out/npm-packages.txt", licences.join("\n\n"));
