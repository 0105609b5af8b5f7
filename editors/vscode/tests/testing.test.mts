// Specifications in the Testing view.
import assert from "node:assert/strict";
import { test } from "node:test";
import { lines } from "../../../web/tests/browser";
import { Code, projectFile } from "./code.mts";

const TWICE = `[[case]]
name = "zero"
input = "0"
output = "0"

[[case]]
name = "small"
input-file = "data/small.txt"
output = "42"
`;

const code = await Code.on({
	"hanoi.pep": projectFile("asm/hanoi.pep"),
	"hanoi.toml": projectFile("asm/hanoi.toml"),
	"solver.toml": 'program = "hanoi.pep"\n[[check]]\nhanoi = "either"\n',
	"Cargo.toml": '[package]\nname = "other"\n',
	"tests/twice.toml": TWICE,
	"tests/data/small.txt": "21",
	"echo.pep": lines("DECI n,d / DECO n,d / STOP / n: .BLOCK 2 / .END"),
});
const { page } = code;
const rows = page.locator(".test-explorer .monaco-list-row");
/** `state` is part of what a screen reader says of it. */
const row = (text: string, state = "") =>
	rows
		.filter({ hasText: text })
		.and(page.locator(state ? `[aria-label*="${state}"]` : "*"));

test("hanoi.pep passes every case of its specification", async () => {
	const cases = code
		.read("hanoi.toml")
		.match(/^\[\[(case|check)\]\]/gm)?.length;
	await code.open("hanoi.toml");
	await code.press("Run Tests");
	await code.sees(`${cases}/${cases}`, ".result-summary");
	await row("hanoi.toml", "Passed").waitFor();

	await row("twice.toml").waitFor();
	assert.equal(await row("Cargo").count(), 0);
});

test("a program is tested on a chosen specification, and a wrong output has a diff", async () => {
	await code.open("echo.pep");
	await code.command("Pep/9: Run Tests");
	await code.pick("twice.toml");
	await code.sees("1/2", ".result-summary");

	await row("small", "Failed").dblclick();
	await code.sees("42", ".monaco-diff-editor .editor.original");
	await code.sees("21", ".monaco-diff-editor .editor.modified");
});

test("Debug Test runs the program on the case's input", async () => {
	await row("small").hover();
	await row("small")
		.getByRole("button", { name: /^Debug Test/ })
		.click();
	await code.sees("1:1", ".debug-call-stack");
	await page
		.getByRole("button", { name: /^Continue/ })
		.first()
		.click();
	await code.terminalShows(/21\s*21\s*\[The program has ended/);
});

test("a result is marked as old when its program is edited, and the new text is tested", async () => {
	await code.command("Testing: Focus on Test Explorer View");
	await code.open("echo.pep");
	await page.keyboard.press("Control+Home");
	await page.keyboard.press("ArrowDown");
	await page.keyboard.insertText("LDWA n,d\nASLA\nSTWA n,d\n");
	await row("small", "outdated").waitFor();
	assert.equal(await row("hanoi.toml", "outdated").count(), 0);

	await code.command("Pep/9: Run Tests");
	await code.sees("2/2", ".result-summary");
});

test("hanoi.pep agrees with the reference solver", async () => {
	await code.open("solver.toml");
	await code.press("Run Tests");
	await row("solver.toml", "Passed").waitFor({ timeout: 200_000 });
});
