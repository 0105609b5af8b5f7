// The page's main jobs, in the engines that the other tests do not use. Each job goes on from the last.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Key } from "selenium-webdriver";
import { lines, PAGE } from "../tests/browser";
import { CLASS } from "../tests/desk/class";
import { type Engine, FIREFOX, type Running, start, WEBKIT } from "./engines";
import { SOURCE, Visitor } from "./visitor";

const TWICE = lines(
	"DECI n,d / LDWA n,d / ASLA / STWA n,d / DECO n,d / STOP / n: .BLOCK 2 / .END",
);
const TERMINAL = "[role=log][aria-label=Terminal]";

/** Not localhost, which a browser trusts as it does https. Our server is the proxy for it. */
const OVER_HTTP = "http://pep9.test/pep9.html";

const server = createServer((request, response) => {
	const isPage = request.url === OVER_HTTP;
	response.writeHead(isPage ? 200 : 404, { "content-type": "text/html" });
	response.end(isPage ? fs.readFileSync(fileURLToPath(PAGE)) : "");
});
await once(server.listen(0, "127.0.0.1").unref(), "listening");
const { port } = server.address() as AddressInfo;

function tryJobs(engine: Engine, url: string): void {
	let home: string;
	let running: Running;
	let user: Visitor;

	before(async () => {
		home = fs.mkdtempSync(join(tmpdir(), "pep9-"));
		running = await start(engine, home, `127.0.0.1:${port}`);
		user = new Visitor(running.browser);
		await user.browser.manage().window().setRect({ width: 1366, height: 860 });
		await user.browser.get(url);
	});
	after(async () => {
		await running.stop();
		fs.rmSync(home, { recursive: true, maxRetries: 5 });
	});

	afterEach(async ({ name }) => {
		const folder = process.env.PEP9_PICTURES;
		if (!folder) return;
		const picture = await user.browser.takeScreenshot();
		const path = join(folder, `${engine.name} ${url.slice(0, 4)} ${name}.png`);
		fs.writeFileSync(path, picture, "base64");
	});

	async function saved(name: string): Promise<string> {
		const path = join(home, name);
		const size = () => fs.statSync(path, { throwIfNoEntry: false })?.size;
		await user.waitFor(`the file ${name}`, size);
		return path;
	}

	async function downloaded(name: string): Promise<string> {
		return fs.readFileSync(await saved(name), "latin1");
	}

	test("the worker runs Hanoi, and goes back a step", async () => {
		await user.sees("hanoi.pep");
		await user.press("Run");
		await user.answer("3", "1", "3", "y", "-1");
		await user.sees("Total moves: 7", TERMINAL);
		await user.press("Step back");
		await user.sees("Paused", "[aria-label=Status]");
	});

	test("an edit is checked, and is there after a reload", async () => {
		await user.drop({ "twice.pep": TWICE });
		await user.sees("ASLA", SOURCE);
		await user.typeAtStart("?");
		await user.sees("1 problem");

		await user.reload();
		await user.sees("?DECI", SOURCE);
		await user.sees("1 problem");
		await user.typeAtStart(Key.DELETE);
	});

	test("object code is downloaded", async () => {
		await user.press("File", "Download object code");
		assert.match(await downloaded("twice.pepo"), /^31 00 0E C1 00 0E 0A/);
	});

	test("a run is kept as a test, and the report is made", async () => {
		await user.press("Run");
		await user.answer("21");
		await user.press("Keep as a test");
		await user.sees("Kept in twice.toml");
		await user.press("File", "Hand in");
		await (await user.find("dialog input[name=name]")).sendKeys("A. Student");
		await user.press("Make the report");
		await user.sees("1 of 1 test passed");
	});

	const skip = !engine.printsWhenDriven && "it prints nothing under WebDriver";
	test("the report is printed, and none of the page", { skip }, async () => {
		await user.press("Print");
		const pdf = await saved("output.pdf");
		await user.waitFor("the end of the PDF", () =>
			fs.readFileSync(pdf, "latin1").includes("%%EOF"),
		);
		const printed = execFileSync("pdftotext", [pdf, "-"]).toString();
		assert.match(printed, /A\. Student[\s\S]*ASLA[\s\S]*42/);
		assert.doesNotMatch(printed, /Slow motion/);
	});

	test("a link opens in a browser that has nothing stored", async () => {
		await user.reload();
		await user.press("Share");
		const field = await user.find("dialog input[readonly]");
		const link = await user.waitFor("a link", () => field.getProperty("value"));

		await user.browser.executeScript("localStorage.clear()");
		await user.browser.get("about:blank");
		await user.browser.get(link);
		await user.sees("ASLA", SOURCE);
	});

	test("a class is graded, and a mark is there after a reload", async () => {
		await user.reload();
		await user.press("File", "Grade a class");
		await user.sees("Add files");
		await user.drop(CLASS);
		await (await user.find("table[aria-label=Students] tbody button")).click();
		await user.enter(".manual input", "1.25");

		await user.reload();
		await user.find("table[aria-label=Students]");
		await user.press("Sheet of marks");
		assert.match(await downloaded("marks.csv"), /1\.25/);
	});
}

const chosen = new RegExp(process.env.PEP9_ENGINES ?? "");
for (const engine of [FIREFOX, WEBKIT]) {
	for (const [way, url] of Object.entries({ file: PAGE, http: OVER_HTTP })) {
		const name = `${engine.name} ${way}`;
		if (chosen.test(name)) describe(name, () => tryJobs(engine, url));
	}
}
