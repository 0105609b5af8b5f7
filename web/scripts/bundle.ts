// Joins the core, the worker, the page and its styles into one file.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const LARGEST = 4_000_000;

function bundle(entry: string, define: Record<string, string> = {}): string {
	const { outputFiles } = buildSync({
		entryPoints: [entry],
		bundle: true,
		minify: true,
		write: false,
		target: "es2022",
		loader: { ".pep": "text" },
		logOverride: { "empty-import-meta": "silent" },
		define,
	});
	return outputFiles.map((file) => file.text).join("");
}

const digestOf = (contents: string | Buffer): string =>
	createHash("sha256").update(contents).digest("base64");

const core = readFileSync("generated/core_bg.wasm");
const script = bundle("src/main.tsx", {
	WORKER_SOURCE: JSON.stringify(bundle("src/core/worker.ts")),
});
const policy = [
	"default-src 'none'",
	`script-src 'sha256-${digestOf(script)}' 'wasm-unsafe-eval'`,
	"style-src 'unsafe-inline'",
	"worker-src blob:",
	"img-src data:",
	"base-uri 'none'",
	"form-action 'none'",
];
const icon = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path fill="#2f6fde" d="M5 2h6v3H5zM3 6h10v3H3zM1 10h14v3H1z"/></svg>`;
const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<title>Pep/9</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(icon)}">
<style>${bundle("src/styles/page.css")}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
<script id="core" type="application/gzip" data-digest="${digestOf(core)}">${gzipSync(core, { level: 9 }).toString("base64")}</script>
<script>${script}</script>
</html>
`;
const size = Buffer.byteLength(page);
if (size > LARGEST)
	throw new Error(`The page has ${size} bytes, and the limit is ${LARGEST}.`);
mkdirSync("dist", { recursive: true });
writeFileSync("dist/pep9.html", page);
console.log(`web/dist/pep9.html: ${(size / 1e6).toFixed(2)} MB`);
