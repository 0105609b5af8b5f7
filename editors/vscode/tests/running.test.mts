// Running and debugging.
import assert from "node:assert/strict";
import { test } from "node:test";
import { lines } from "../../../web/tests/browser";
import { Code, projectFile } from "./code.mts";

const code = await Code.on({
	"hanoi.pep": projectFile("asm/hanoi.pep"),
	"endless.pep": lines(
		'loop: STRO m,d / BR loop / m: .ASCII "again\\n\\x00" / .END',
	),
	"modeless.pep": lines("ASLA / ASLA / LDWA 1 / STOP / .END"),
	"unset.pep": lines("DECO 0,s / DECO 77,i / STOP / .END"),
	"leak.pep": lines(
		"CALL f / STOP / k: .EQUATE 0 ;#2d / f: SUBSP 2,i ;push #k / RET / .END",
	),
	"asks.pep": lines(
		"DECI n,d / SUBSP 2,i / DECO 0,s / STOP / n: .BLOCK 2 / .END",
	),
	"three.pep": lines("DECO 1,i / DECO 2,i / DECO 3,i / STOP / .END"),
	"array.pep": lines(
		"LDWX 70,i / STWX v,x / STOP / v: .BLOCK 80 ;#2d40a / .END",
	),
	"sum.pep": projectFile("asm/recursion.pep"),
});
const { page } = code;
const pictured = code.picture.getByRole("button", { name: /^newN: 7/ });

const isAt = (line: number) => code.sees(`${line}:1`, ".debug-call-stack");
const toolbar = (name: RegExp) =>
	page.locator(".debug-toolbar").getByRole("button", { name }).click();

async function typeAtTop(name: string, text: string): Promise<void> {
	await code.open(name);
	await page.keyboard.press("Control+Home");
	await page.keyboard.insertText(text);
}

test("F5 debugs hanoi.pep: answers, a breakpoint, a variable, the picture, and a step back", async () => {
	const source = code.read("hanoi.pep").split("\n");
	const line = source.indexOf("         STWA    todoN,x") + 1;
	await code.open("hanoi.pep");
	await code.quick(`:${line}`, String(line));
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
		await code.terminalShows(prompt);
		await code.answer(answer);
	}

	await page.getByRole("treeitem", { name: /Locals/ }).click();
	await page.keyboard.press("ArrowRight");
	await code.sees(/newTo\s*=\s*3/, ".debug-variables");
	await isAt(line);
	await toolbar(/^Step Back/);
	await isAt(line - 1);
	await pictured.waitFor();
	await toolbar(/^Step Over/);
	await isAt(line);
	await code.photograph("hanoi, stopped");

	await code.command("Remove All Breakpoints");
	await toolbar(/^Continue/);
	await code.terminalShows(`Total moves: ${2 ** 7 - 1}`);
	await page.locator(".debug-toolbar").waitFor({ state: "hidden" });
});

test("an endless loop leaves the editor free, and can be paused", async () => {
	await code.open("endless.pep");
	await page.keyboard.press("F5");
	await code.terminalShows("again");
	assert.equal(await pictured.isVisible(), false, "the last run's stack");

	await code.command("Pep/9: Open Example");
	await code.pick("jump table");
	await page.locator('.monaco-editor[data-uri^="untitled"]').waitFor();
	await toolbar(/^Pause/);
	await code.sees("Paused on pause");
	await code.stopDebugging();
});

test("F5 on a program with an error goes to it, and opens Problems", async () => {
	await code.open("modeless.pep");
	await page.keyboard.press("F5");
	await code.sees("addressing mode", ".markers-panel");
	await code.sees("Ln 3,", ".statusbar");
	await code.hasFocusOn("modeless.pep");
	assert.equal(await page.locator(".monaco-dialog-box").count(), 0);
});

test("the Run button saves the file, and tells a finding without stopping", async () => {
	await typeAtTop("unset.pep", "SUBSP 2,i\n");
	await code.press("Run");
	await code.terminalShows(
		/did not give it a value.*77.*The program has ended/,
	);
	assert.match(code.read("unset.pep"), /^SUBSP/);
});

test("a finding is shown with the stack that it speaks of", async () => {
	await code.open("leak.pep");
	await page.keyboard.press("F5");
	await code.sees("unbalanced-stack", ".exception-widget");
	await code.picture.getByRole("button", { name: /^k: / }).waitFor();
	await code.photograph("leak, stopped");
	await code.stopDebugging();
});

test("a long array is folded, with the element that was written in view", async () => {
	await code.open("array.pep");
	await code.press("Debug from the First Instruction");
	for (const line of [1, 2]) {
		await isAt(line);
		await toolbar(/^Step Over/);
	}
	await code.picture.getByRole("button", { name: /^v\[35\]: 70/ }).waitFor();
	await code.picture
		.getByRole("button", { name: "40 elements of v" })
		.waitFor();
	await code.photograph("array, stopped");
	await code.stopDebugging();
});

test("Restart takes an exception away while the new run waits for input", async () => {
	await code.open("asks.pep");
	await page.keyboard.press("F5");
	await code.answer("1");
	await code.sees("uninitialized-read", ".exception-widget");

	await toolbar(/^Restart/);
	await page.locator(".exception-widget").waitFor({ state: "detached" });
	await code.stopDebugging();
});

test("an edit while stopped is pointed out, and a Restart that fails ends the session", async () => {
	await code.open("three.pep");
	await code.press("Debug from the First Instruction");
	await isAt(1);
	await typeAtTop("three.pep", "ASLA\nLDWA 1\n");
	await toolbar(/^Step Over/);
	await code.sees("This run is out of date", ".notifications-toasts");
	await isAt(4);
	await code.photograph("edited, stopped");

	await toolbar(/^Restart/);
	await code.sees("three.pep cannot run. Line 2", ".notifications-toasts");
	await page.locator(".debug-toolbar").waitFor({ state: "hidden" });
});

test("typed input can be given again, and kept as prepared input", async () => {
	await code.open("sum.pep");
	await code.press("Run");
	await code.answer("4");
	await code.terminalShows("The sum is 10");

	await code.command("Pep/9: Run with the Same Input");
	await code.terminalShows(
		/that of the last run.*Add up to: 4\s*The sum is 10/,
	);

	await code.command("Pep/9: Prepare Input");
	await code.hasFocusOn("sum.pep.input");
	assert.equal(code.read("sum.pep.input"), "4\n");
	await typeAtTop("sum.pep.input", "1");
	await code.quick("sum.pep", "sum.pep");
	await code.hasFocusOn("sum.pep");
	await code.press("Run");
	await code.terminalShows(
		/from sum.pep.input.*Add up to: 14\s*The sum is 105/,
	);
});
