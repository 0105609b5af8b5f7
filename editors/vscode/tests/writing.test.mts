// Errors, fixes and settings. The folder starts with no program, so nothing has woken the extension.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { lines } from "../../../web/tests/browser";
import { Code } from "./code.mts";

const code = await Code.on({ "../bad.pepo": "XY\n" });
const { page } = code;

async function create(name: string, program: string): Promise<void> {
	const path = join(code.work, name);
	writeFileSync(path, lines(program));
	await code.open(name, path);
}

test("object code is checked when it is all that is open", async () => {
	await code.open("bad.pepo", join(code.work, "../bad.pepo"));
	await page.locator(".squiggly-error").waitFor();
});

test("a diagnostic has a fix, and the mended program runs and is written out", async () => {
	await create("typo.pep", "DECO totl,d / STOP / total: .WORD 4321 / .END");
	await page.locator(".squiggly-error").waitFor();
	await page.keyboard.press("F8");
	await code.sees("undefined symbol `totl`", ".marker-widget");
	await page.keyboard.press("Escape");

	await code.command("Pep/9: Auto Fix");
	await code.sees("total,d", ".view-lines");
	await page.locator(".squiggly-error").waitFor({ state: "detached" });

	await code.command("Pep/9: Write Object File");
	await code.sees("Wrote typo.pepo");
	assert.equal(code.read("typo.pepo").trim(), "39 00 04 00 10 E1 zz");
	await code.command("Pep/9: Write Listing");
	await code.sees("Wrote typo.pepl");
	assert.match(code.read("typo.pepl"), /0000 +390004 +DECO +total,d/);

	await code.press("Run");
	await code.terminalShows("4321");
	await code.terminalShows("The program has ended");
});

test("Auto Fix is not lost when the cursor moves while it is on its way", async () => {
	const slips = ["totl", "toal", "tota", "otal", "ttal"];
	const program = slips.map((slip) => `DECO ${slip},d`).join(" / ");
	await create("typos.pep", `${program} / STOP / total: .WORD 1 / .END`);
	await page.locator(".squiggly-error").first().waitFor();

	for (const slip of slips) {
		await page.keyboard.press("Shift+Alt+Period");
		await page.keyboard.press("End");
		const line = page
			.locator(".view-line")
			.filter({ hasText: `DECO ${slip},` });
		await line.waitFor({ state: "detached" });
		await page.keyboard.press("ArrowDown");
	}
	await page.locator(".squiggly-error").first().waitFor({ state: "detached" });
});

test("the settings rename a trap and allow a mistake", async () => {
	await create(
		"renamed.pep",
		"SHOW 1,i / LDWA 65,i / STWA charOut,d / STOP / .END",
	);
	await page.locator(".squiggly-error").waitFor();
	code.configure({ "pep9.traps": ["HEXO=SHOW"] });
	await page.locator(".squiggly-warning").waitFor();
	code.configure({
		"pep9.traps": ["HEXO=SHOW"],
		"pep9.allow": ["width-mismatch"],
	});
	await page.locator(".squiggly-warning").waitFor({ state: "detached" });
});

test("a trace tag gets no colour swatch, unless swatches are asked for", async () => {
	const swatch = page.locator(".colorpicker-color-decoration");
	code.configure({ "[pep9]": { "editor.colorDecorators": true } });
	await create("tagged.pep", "STOP / v: .BLOCK 8 ;array #2d4a / .END");
	await swatch.waitFor();

	code.configure({});
	await swatch.waitFor({ state: "detached" });
});

test("in a new file the missing .END waits, until a run is refused for it", async () => {
	await create("new.pep", "");
	await page.keyboard.type("NOTA \nLDWA 5 \nSTOP \n");
	await code.command("Problems: Focus on Problems View");
	await code.sees("needs an addressing mode", ".markers-panel");
	assert.equal(await page.getByText("has no .END").count(), 0);

	await page.keyboard.press("F5");
	await code.sees("new.pep cannot run", ".notifications-toasts");
	await code.sees("has no .END", ".markers-panel");
});

test("after a whole word the arrows move the cursor", async () => {
	await create("mode.pep", "LDWA 2 / STOP / .END");
	const list = page.locator(".suggest-widget.visible");
	await page.keyboard.press("End");
	await page.keyboard.type(",");
	await list.filter({ hasText: "sfx" }).waitFor();

	await page.keyboard.type("s");
	await list.waitFor({ state: "hidden" });
	await page.keyboard.press("ArrowDown");
	await code.sees("Ln 2,", ".statusbar");

	for (const key of ["ArrowUp", "End", "Control+Space"])
		await page.keyboard.press(key);
	await list.filter({ hasText: "sfx" }).waitFor();
});
