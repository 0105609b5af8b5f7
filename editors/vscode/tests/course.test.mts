// The tools for each part of the course, from bits to handing in.
import assert from "node:assert/strict";
import { test } from "node:test";
import { lines } from "../../../web/tests/browser";
import { Code, projectFile } from "./code.mts";

const OWN_TESTS = `# Mine
program = "../sum.pep"

[[case]]
name = "from a file"
input-file = "data/two.txt"
match = "contains"
output = "is 3"
`;

const code = await Code.on({
	"sum.pep": projectFile("asm/recursion.pep"),
	"tests/sums.toml": OWN_TESTS,
	"tests/data/two.txt": "2",
	"list.pep": projectFile("asm/list.pep"),
	"list.pep.input": "11 22 0\n",
	"sign.pep": lines(
		'DECI n,d / BRLT bad / STRO good,d / STOP / bad: HEXO n,d / STOP / good: .ASCII "<b>ok</b>\\x00" / n: .BLOCK 2 / .END',
	),
	"half.pep": lines("CALL f / STOP / f: DECO 1,i / RET / .END"),
	"grown.pep": lines(
		"a: .EQUATE 0 ;#2d / b: .EQUATE 0 ;#2d / SUBSP 2,i ;push #a #b / DECI a,s / ADDSP 2,i ;pop #a / STOP / .END",
	),
});
const { page } = code;

/** The only panel that is open. */
const panel = page
	.frameLocator("iframe.webview:not([src*='purpose=webviewView'])")
	.frameLocator("#active-frame");
const button = (name: string | RegExp) =>
	panel.getByRole("button", { name, exact: true });
const panelShows = (text: string | RegExp) =>
	panel.locator("body").filter({ hasText: text }).waitFor();
const tells = (text: string) => code.sees(text, ".notifications-toasts");

/** Closes the panel that the test before has left open. */
async function startWith(name: string): Promise<void> {
	const beside = page.locator(".editor-group-container").nth(1);
	if ((await beside.count()) > 0) {
		await beside.locator(".tab").click({ button: "middle" });
		await beside.waitFor({ state: "detached" });
	}
	await code.open(name);
}

async function runToEnd(answer: string, output: string): Promise<void> {
	await code.press("Run");
	await code.answer(answer);
	await code.terminalShows(new RegExp(`${output}\\s*\\[The program has ended`));
	await page.locator(".debug-toolbar").waitFor({ state: "hidden" });
}

/** What the editor draws before each line. */
function marginOf(): string {
	const parts = document.querySelectorAll(".view-line span span");
	const drawn = [...parts].map(
		(it) => getComputedStyle(it, "::before").content,
	);
	return drawn.join("");
}

test("the converter adds bytes and decodes bits", async () => {
	const field = (name: string, form: string) =>
		panel.getByRole("group", { name }).getByLabel(form, { exact: true });
	await startWith("sign.pep");
	await code.command("Pep/9: Show the Converter of Bits");

	await field("First", "Signed").fill("100");
	await field("Second", "Characters").fill("d");
	await panelShows(/C8 in hex, 200 unsigned and -56 signed.*V = 1/);
	await field("One instruction", "Hex").fill("FC 00 06");
	await panelShows("stack-relative deferred");
	await code.photograph("converter");
	await field("Second", "Unsigned").fill("256");
	await panelShows("from 0 to 255");
});

test("object code is shown in binary, and follows an edit", async () => {
	await startWith("half.pep");
	await code.command("Pep/9: Show Object Code in Binary");
	await panelShows("0004  0011 1000  0000 0000  0000 0001");

	await page.keyboard.type("9");
	await panelShows(/^error: /);
	await page.keyboard.press("Backspace");
	await panelShows("0004  0011 1000");
});

test("the symbol table leads to each use", async () => {
	await startWith("sign.pep");
	await code.command("Pep/9: Show the Symbol Table");
	const row = panel.getByRole("row", { name: /^n 001[0-9A-F] / });
	await row.getByRole("button", { name: "5" }).click();
	await code.sees("Ln 5,", ".statusbar");
});

test("what follows from unfinished work waits until the cursor has left it", async () => {
	await startWith("half.pep");
	await code.quick(":4", "4");
	await page.keyboard.type("SUBSP 2,i \nLDWA 'a',d \nDECO 0,i \n");
	await code.command("Problems: Focus on Problems View");
	await code.sees("not a variable", ".markers-panel");
	assert.equal(await page.getByText("ADDSP 2,i").count(), 0);

	await page.locator(".view-line").first().click();
	await code.sees("ADDSP 2,i", ".markers-panel");
});

test("Auto Fix renumbers a frame whose tags have grown", async () => {
	await startWith("grown.pep");
	await code.quick(":3", "3");
	await code.command("Pep/9: Auto Fix");
	await code.sees(/a:\s\.EQUATE\s2.*ADDSP\s4,i\s+;pop\s#b\s#a/, ".view-lines");

	await page.keyboard.press("Control+z");
	await code.sees(/a:\s\.EQUATE\s0.*ADDSP\s2,i/, ".view-lines");
});

test("a finished run has its tree of calls, and a click debugs it at that moment", async () => {
	await startWith("sum.pep");
	await runToEnd("3", "The sum is 6");
	await code.press("Show the Tree of Calls");
	await panelShows("sum(3)→ 6sum(2)→ 3sum(1)→ 1sum(0)→ 0");

	await button("sum(1)").click();
	await code.sees(/8:1.*15:1.*15:1.*main/, ".debug-call-stack");
	const present = panel.locator("[aria-current]");
	await present.filter({ hasText: "sum(1)" }).waitFor();
	await code.photograph("tree, reopened");

	await button("sum(0)").click();
	await present.filter({ hasText: "sum(0)" }).waitFor();
	await code.sees(/(15:1.*){3}main/, ".debug-call-stack");
	await page.locator(".view-line").first().click();
	await code.stopDebugging();
});

test("a run is kept in the program's own specification, and handed in", async () => {
	await startWith("sum.pep");
	await code.command("Pep/9: Keep the Run as a Test");
	await tells('Kept in sums.toml as "input 3"');
	const kept = code.read("tests/sums.toml");
	assert.ok(kept.startsWith(OWN_TESTS), kept);
	assert.match(kept, /Add up to: The sum is 6/);

	await code.command("Pep/9: Hand In");
	await code.enter("Your name", "<i>A. Student</i>");
	await tells("2 of 2 tests passed. Wrote sum-report.html and sum.zip.");
	await panelShows(/<i>A\. Student<\/i>.*from a file passed.*Add up to: 2/s);

	assert.ok(!code.read("sum-report.html").includes(code.work));
	for (const ending of [".pep", ".pepo", ".pepl", "-report.html"])
		assert.ok(code.read("sum.zip").includes(`sum${ending}`), ending);
});

test("statistics count each line, and a first test makes a specification", async () => {
	await startWith("sign.pep");
	await code.command("Pep/9: Hand In");
	await tells("has no tests yet");

	await runToEnd("5", "ok</b>");
	await code.command("Pep/9: Show Statistics");
	await panelShows("4 instructions in the run so far. 2 lines never ran.");
	await page.waitForFunction(`/(1×.*){4}never.*never/.test((${marginOf})())`);

	await button("Keep as a test").click();
	await tells('Kept in sign.toml as "input 5"');
	assert.match(code.read("sign.toml"), /^program = "sign.pep"\n/);
});

test("after an edit the counts go, and the run cannot be kept", async () => {
	await page.locator(".view-line").first().click();
	await page.keyboard.insertText(";edited");
	await panelShows("out of date");
	await page.waitForFunction(`!(${marginOf})().includes("never")`);

	await code.command("Pep/9: Keep the Run as a Test");
	await tells("sign.pep has changed since it ran");
});

test("a finished run on prepared input still shows the machine, with its list", async () => {
	await startWith("list.pep");
	await code.command("Pep/9: Show the Machine");
	await code.press("Run");
	await code.terminalShows(/22\s*11\s*\[The program has ended/);

	const list = panel.getByRole("figure", { name: "A list on the heap" });
	await list.filter({ hasText: /22.*11.*∅$/ }).waitFor();
	await button(/^SP: FB8F/).waitFor();
	await code.photograph("machine, finished");

	await button(/^value: 11/).click();
	await panelShows("Written by the marked line");
	await code.sees("24:1", ".debug-call-stack");
});
