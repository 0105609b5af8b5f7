// The packed extension, in code-server, with no `pep9` on the PATH.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import {
	copyFileSync,
	existsSync,
	mkdirSync,
	mkdtempSync,
	readFileSync,
	rmSync,
	writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, afterEach, test } from "node:test";
import {
	launchBrowser,
	lines,
	ROOT,
	Student,
} from "../../../web/tests/browser";

const home = mkdtempSync(join(tmpdir(), "pep9-code-"));
const work = join(home, "work");
mkdirSync(join(work, ".vscode"), { recursive: true });
mkdirSync(join(home, "data/User"), { recursive: true });
const preferences = {
	"workbench.startupEditor": "none",
	"workbench.secondarySideBar.defaultVisibility": "hidden",
	"chat.disableAIFeatures": true,
	"terminal.integrated.gpuAcceleration": "off",
	"extensions.autoCheckUpdates": false,
	"extensions.ignoreRecommendations": true,
};
writeFileSync(
	join(home, "data/User/settings.json"),
	JSON.stringify(preferences),
);
const configure = (settings: object) =>
	writeFileSync(join(work, ".vscode/settings.json"), JSON.stringify(settings));
configure({});
writeFileSync(
	join(work, "renamed.pep"),
	lines("SHOW 1,i / LDWA 65,i / STWA charOut,d / STOP / .END"),
);
copyFileSync(new URL("asm/hanoi.pep", ROOT), join(work, "hanoi.pep"));
writeFileSync(
	join(work, "typo.pep"),
	lines("DECO totl,d / STOP / total: .WORD 4321 / .END"),
);
writeFileSync(
	join(work, "endless.pep"),
	lines('loop: STRO m,d / BR loop / m: .ASCII "again\\n\\x00" / .END'),
);

const hasNoPep9 = (folder: string) => !existsSync(join(folder, "pep9"));
const folders = (process.env.PATH ?? "").split(delimiter);
// code-server needs the newer Node that is installed beside it.
const own = folders.filter((folder) => existsSync(join(folder, "code-server")));
const PATH = [...own, ...folders].filter(hasNoPep9).join(delimiter);
const env = {
	...process.env,
	PATH,
	HOME: home,
	XDG_CONFIG_HOME: home,
	EXTENSIONS_GALLERY: "{}",
};
const places = [
	"--user-data-dir",
	join(home, "data"),
	"--extensions-dir",
	join(home, "extensions"),
];
const packed = new URL("editors/vscode/dist/pep9.vsix", ROOT).pathname;
execFileSync("code-server", [...places, "--install-extension", packed], {
	env,
});

const quiet = [
	"--auth=none",
	"--disable-telemetry",
	"--disable-update-check",
	"--disable-workspace-trust",
];
const server = spawn(
	"code-server",
	[...places, ...quiet, "--bind-addr=127.0.0.1:0", work],
	{ env, detached: true },
);
const address = await new Promise<string>((resolve, reject) => {
	server.on("exit", reject);
	server.stdout.on("data", (text) =>
		/listening on (http\S+)/.exec(String(text))?.slice(1).map(resolve),
	);
});
const browser = await launchBrowser();
const student = await Student.arrive(browser);
const { page } = student;
// Nothing but the server that was started here is to be reached. A service worker answers for a webview's own files.
await page.context().route(
	(url) =>
		url.hostname !== "127.0.0.1" && !url.hostname.endsWith("vscode-cdn.net"),
	(route) => route.abort(),
);
page.setDefaultTimeout(Number(process.env.PEP9_PATIENCE ?? 90_000));
await page.goto(address);
await page.getByRole("treeitem", { name: "hanoi.pep" }).waitFor();

afterEach(async ({ name }) => {
	const folder = process.env.PEP9_SCREENSHOTS;
	if (folder)
		await page.screenshot({ path: join(folder, `${name.split(" ")[1]}.png`) });
});
after(async () => {
	await browser.close();
	process.kill(-(server.pid ?? Number.NaN), "SIGKILL");
	rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});

async function quick(typed: string, shown: string) {
	await page.keyboard.press("F1");
	await page.locator(".quick-input-box input").fill(typed);
	await page
		.locator(".quick-input-list .monaco-list-row")
		.filter({ hasText: shown })
		.first()
		.click();
}
const command = (name: string) => quick(`>${name}`, name);
const terminalShows = (text: string) =>
	student.sees(text, page.locator(".xterm-rows"));
const pictured = page
	.frameLocator("iframe.webview")
	.frameLocator("#active-frame")
	.getByRole("button", { name: /^newN: 7/ });
async function open(name: string) {
	await quick(name, name);
	await page.locator(`.monaco-editor.focused[data-uri$="${name}"]`).waitFor();
}

test("a diagnostic has a fix, and the mended program runs and is written out", async () => {
	await open("typo.pep");
	await page.locator(".squiggly-error").waitFor();
	await page.keyboard.press("F8");
	await student.sees("undefined symbol `totl`", page.locator(".marker-widget"));
	await page.keyboard.press("Escape");
	const mended = page.locator(".view-lines").filter({ hasText: "total,d" });
	await command("Auto Fix");
	// On rare runs the first request has no effect, and the cause is not known.
	await mended.waitFor({ timeout: 20_000 }).catch(() => {
		console.log("Auto Fix had no effect, and is asked for once more.");
		return command("Auto Fix");
	});
	await mended.waitFor();
	await page.locator(".squiggly-error").waitFor({ state: "detached" });
	await command("Pep/9: Write Object File");
	await student.sees("Wrote typo.pepo");
	assert.equal(
		readFileSync(join(work, "typo.pepo"), "utf8").trim(),
		"39 00 04 00 10 E1 zz",
	);
	await command("Pep/9: Write Listing");
	await student.sees("Wrote typo.pepl");
	assert.match(
		readFileSync(join(work, "typo.pepl"), "utf8"),
		/0000 +390004 +DECO +total,d/,
	);
	await page
		.locator(".editor-actions")
		.getByRole("button", { name: "Run", exact: true })
		.click();
	await terminalShows("4321");
	await terminalShows("The program has ended");
});

test("the settings rename a trap and allow a mistake", async () => {
	await open("renamed.pep");
	await page.locator(".squiggly-error").waitFor();
	configure({ "pep9.traps": ["HEXO=SHOW"] });
	await page.locator(".squiggly-warning").waitFor();
	configure({ "pep9.traps": ["HEXO=SHOW"], "pep9.allow": ["width-mismatch"] });
	await page.locator(".squiggly-warning").waitFor({ state: "detached" });
});

test("F5 debugs hanoi.pep: answers, a breakpoint, a variable, the picture, and a step back", async () => {
	const line =
		readFileSync(join(work, "hanoi.pep"), "utf8")
			.split("\n")
			.indexOf("         STWA    todoN,x") + 1;
	await open("hanoi.pep");
	await quick(`:${line}`, String(line));
	await page.keyboard.press("F9");
	await page.locator(".codicon-debug-breakpoint").first().waitFor();
	await page.keyboard.press("F5");
	const answers = {
		"Number of discs": "7",
		"Source rod": "1",
		Destination: "3",
		"Show moves": "n",
		"Show discs": "-1",
	};
	for (const [prompt, answer] of Object.entries(answers)) {
		await terminalShows(prompt);
		await page.locator(".xterm.focus").waitFor();
		await page.keyboard.type(`${answer}\n`);
	}
	const locals = page.getByRole("treeitem", { name: /Locals/ });
	await locals.click();
	await page.keyboard.press("ArrowRight");
	await student.sees(/newTo\s*=\s*3/, page.locator(".debug-variables"));
	await student.sees(`${line}:1`, page.locator(".debug-call-stack"));
	await page.getByRole("button", { name: /^Step Back/ }).click();
	await student.sees(`${line - 1}:1`, page.locator(".debug-call-stack"));
	await pictured.waitFor();
});

test("an endless loop leaves the editor free, and can be paused", async () => {
	await command("Debug: Stop");
	await page.locator(".debug-toolbar").waitFor({ state: "hidden" });
	await open("endless.pep");
	await page.keyboard.press("F5");
	await terminalShows("again");
	assert.equal(
		await pictured.isVisible(),
		false,
		"the last run's stack is still drawn",
	);
	await command("Pep/9: Open Example");
	await page
		.locator(".quick-input-list .monaco-list-row")
		.filter({ hasText: "jump table" })
		.click();
	await page.locator('.monaco-editor[data-uri^="untitled"]').waitFor();
	await page
		.getByRole("button", { name: /^Pause/ })
		.first()
		.click();
	await student.sees("Paused on pause");
});
