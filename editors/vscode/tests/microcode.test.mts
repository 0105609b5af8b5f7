// Microcode: its lenses, its debugger, the Datapath panel and the Testing view.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Code, projectFile } from "./code.mts";

const WRONG = `// ADDSP n,i
UnitPre: IR=0x500004, SP=0xFB8B
UnitPost: SP=0xFB8F
A=5, B=10, AMux=1, ALU=1, CMux=1, C=5; SCk, LoadCk
A=4, B=9, AMux=1, ALU=1, CMux=1, C=4; LoadCk
`;

const SPECIFICATION = `submission = "microcode"
program = "add.pepcpu"

[[case]]
name = "small"
pre = "IR=0x500004"
post = "SP=0x0004"

[[case]]
name = "carry"
pre = "IR=0x500021, SP=0x12F0"
post = "SP=0x1311"
`;

const code = await Code.on({
	"add.pepcpu": WRONG,
	"add.toml": SPECIFICATION,
	"stbx.pepcpu": projectFile("asm/stbx.pepcpu"),
});
const { page } = code;

const drawn = (selector: string, text: string) =>
	code.picture.locator(selector).filter({ hasText: text }).waitFor();
const carries = (wire: string, value: string) =>
	drawn(`[data-value="${wire}"] .lit`, value);
const debugButton = (name: RegExp) =>
	page.locator(".debug-toolbar").getByRole("button", { name }).click();

test("microcode runs its tests, and the datapath follows the cursor", async () => {
	await code.open("stbx.pepcpu");
	await code.sees("it agrees with STBX,d", ".codelens-decoration");
	await code.press("Run");
	await code.terminalShows(/pass\s+test 2/);
	await code.command("View: Toggle Panel Visibility");

	await code.press("Show Datapath");
	await drawn("figcaption", "Cycle 1");
	await code.quick(":14", "Go to line 14");
	await carries("MdroMux>Mdro", "66");
	await code.picture.getByRole("combobox").selectOption("test 2");
	await carries("Marb>Memory", "21");
});

test("one click debugs the counterexample, forward and back", async () => {
	await code.command("View: Show Run and Debug");
	await code.command("View: Focus First Editor Group");
	await code.open("add.pepcpu");
	await page.getByText("Debug the counterexample").click();
	await carries("Bank>BBus", "FF");
	await code.sees("C bus -> bank", ".debug-variables");

	await debugButton(/^Step Over/);
	await drawn("figcaption", "Cycle 2");
	await debugButton(/^Step Back/);
	await drawn("figcaption", "Cycle 1");
	assert.equal(await page.getByText("Stack and Heap").count(), 0);
	await code.photograph("the counterexample");

	await debugButton(/^Continue/);
	await drawn("figcaption", "SP is 0x0000, but should be 0x0100");
	await code.stopDebugging();
});

test("a failing case is debugged from the Testing view", async () => {
	await code.command("View: Focus First Editor Group");
	await code.open("add.pepcpu");
	await code.command("Pep/9: Run Tests");
	await code.sees("1/2", ".result-summary");

	const row = page
		.locator(".test-explorer .monaco-list-row")
		.filter({ hasText: "carry" });
	await row.hover();
	await row.getByRole("button", { name: /^Debug Test/ }).click();
	await carries("CBus>Bank", "11");
});
