// Each control does what it seems to, and says what is true.
import assert from "node:assert/strict";
import { lines, type Student } from "./browser";
import { fixture, pageTest } from "./suite";

const STORES = lines(
	"LDWA 5,i / STWA n,d / NOP0 / DECO n,d / STOP / n: .BLOCK 2 ;#2d / m: .WORD 1 ;#2d / .END",
);
const NO_CLIPBOARD = { before: "delete Navigator.prototype.clipboard" };

const focused = ({ page }: Student) =>
	page.evaluate("document.activeElement.getAttribute('aria-label')");

pageTest("a value that was set by hand is said to be", async (student) => {
	await student.open("p.pep", STORES);
	await student.breakAt("NOP0");
	await student.press("Run", /^n: 5/);
	await student.enter("Value", "9");
	await student.press("Step", /^n: 9/, "Who wrote this?");
	await student.sees("You set it, at step 2", student.status);
});

pageTest(
	"after a run, the timeline shows the machine and who wrote what",
	async (student) => {
		await student.open("p.pep", STORES);
		await student.press("Run");
		await student.sees("Finished", student.status);
		await student.timeline.fill("2");
		await student.button(/^A: 0005/).waitFor();

		await student.timeline.fill("5");
		await student.sees("Finished", student.status);
		await student.press(/^m: 1/, "Who wrote this?");
		await student.sees("Nothing wrote it in this run", student.status);
		await student.press(/^n: 5/, "Who wrote this?");
		await student.isAt("STWA");
	},
);

pageTest(
	"a trap handler that lacks its ADDSP is blamed at its own line",
	async (student) => {
		const handler = "doNOP0:  SUBSP   2,i\n         RETTR ;too soon";
		await student.open(
			"os.pep",
			fixture("asm/os.pep").replace("doNOP0:  RETTR", handler),
		);
		await student.open("p.pep", STORES);
		await student.press("Settings");
		await student.page.getByLabel("Operating system").selectOption("os.pep");
		await student.press("Save", "Run");

		await student.sees("RETTR finds 2 bytes still on the stack");
		await student.isAt(";too soon");
	},
);

pageTest(
	"the console says why a run that it continued has stopped",
	async (student) => {
		await student.open(
			"p.pep",
			lines(
				"NOP0 / DECI n,d / first: STWA first,d / STOP / n: .BLOCK 2 / .END",
			),
		);
		await student.breakAt("DECI");
		await student.press("Step");
		await student.tab("Console").click();

		await student.enter("Command", "continue");
		await student.sees("At a breakpoint: p.pep, line 2", student.console);
		await student.enter("Command", "continue");
		await student.sees("Waiting for input", student.console);
		await student.answer("1");
		await student.sees(
			/Stopped at a mistake: p.pep, line 3\s+\w+/,
			student.console,
		);
		await student.enter("Command", "continue");
		await student.sees("Finished", student.console);
	},
);

pageTest("a long array unfolds to its last element", async (student) => {
	await student.open(
		"p.pep",
		lines(
			"LDWX 78,i / STWX v,x / STOP / v: .BLOCK 80 ;#2d40a / w: .BLOCK 500 ;#2d250a / .END",
		),
	);
	await student.breakAt("STOP");
	await student.press("Run");
	await student.button("v[39]: 78, changed").waitFor();
	assert.equal(await student.button("v[38]: 0").count(), 0);

	await student.press("40 elements of v");
	await student.button("v[38]: 0").waitFor();
	await student.press("250 elements of w", "200 to 249", "w[249]: 0");
	await student.enter("Value", "7");
	await student.button(/^w\[249\]: 7/).waitFor();
});

pageTest(
	"Settings reads traps as the command does, and stays on a bad value",
	async (student) => {
		await student.open("p.pep", STORES);
		await student.press("Settings");
		const refusals = [
			["Renamed traps", "ADDA=PLUS", "ADDA"],
			["Renamed traps", "NOP=MULA:i,q", "q"],
			["Values for .EQUATE symbols", "nothing=1", "nothing"],
		] as const;
		for (const [label, text, named] of refusals) {
			await student.enter(label, text);
			const field = student.page
				.locator("div", { has: student.field(label) })
				.last();
			await student.sees(named, field.getByRole("alert"));
			await student.field(label).fill("");
		}

		await student.press("Cancel");
		await student.source.fill(lines("MULA 0,s / ASL2 / STOP / .END"));
		await student.sees("2 problems");
		await student.press("Settings");
		await student.enter("Renamed traps", "NOP=MULA:i,d,s, NOP0=ASL2");
		await student.page
			.getByRole("list", { name: "Problems" })
			.waitFor({ state: "detached" });
		await student.press("Settings");
		const saved = await student.field("Renamed traps").inputValue();
		assert.equal(saved, "NOP=MULA:i,d,s NOP0=ASL2");
	},
);

pageTest(
	"slow motion plays on to the end, however often it is started",
	async (student) => {
		await student.open("p.pep", STORES);
		await student.page.getByLabel("Slow motion").selectOption("40");
		await student.press("Step");
		await student.tab("Memory").click();

		for (let number = 0; number < 6; number++) {
			await student.source.fill(STORES.replace("5", String(number)));
			await student.press("Run");
			await student.sees(new RegExp(`^${number}$`), student.terminal);
			await student.sees(/^Finished$/, student.status);
		}
	},
);

pageTest(
	"a click in the terminal selects, and does not move the run",
	async (student) => {
		await student.open(
			"p.pep",
			lines('STRO m,d / STOP / m: .ASCII "hello there\\x00" / .END'),
		);
		await student.press("Run");
		const printed = student.terminal.getByText("hello there");
		const position = { x: 11, y: 7 };

		await printed.dblclick({ position });
		assert.equal(
			await student.page.evaluate("String(getSelection())"),
			"hello",
		);
		assert.equal(await student.status.textContent(), "Finished");

		await student.source.click();
		await printed.click({ position, modifiers: ["Control"] });
		await student.isAt("STRO");
	},
);

pageTest(
	"every field reads a number by one rule, and shows its reading",
	async (student) => {
		const reading = (within: string) =>
			student.page.locator(within).getByRole("status", { name: "Read as" });
		await student.open("p.pep", STORES);
		await student.press("Step");
		await student.tab("Memory").click();

		await student.field("Go to").fill("0010");
		await student.sees("This is 0x000A", reading(".memory"));
		await student.field("Go to").fill("FB8F");
		await student.sees("did you mean 0xFB8F", reading(".memory"));

		await student.press(/^A: /);
		await student.field("Value").fill("0010");
		await student.sees("This is 10 (0x000A)", reading("dialog"));
		await student.field("Value").fill("FB8F");
		await student.sees("did you mean 0xFB8F", reading("dialog"));
	},
);

pageTest(
	"with no clipboard, as over plain http, what is to be copied is selected",
	async (student) => {
		await student.open("p.pep", STORES);
		await student.press("Share");
		const link = await student.link();
		await student.press("Copy link");
		await student.sees("The link is selected");
		assert.equal(await student.page.evaluate("String(getSelection())"), link);

		await student.press("Cancel", "Run");
		await student.sees("Finished", student.status);
		await student.press("Copy transcript");
		await student.sees("What the terminal shows is selected");
		assert.equal(await student.page.evaluate("String(getSelection())"), "5");
	},
	NO_CLIPBOARD,
);

pageTest(
	"Help finds a mode and a port, and keeps the focus",
	async (student) => {
		const firstRow = student.page.locator(".help tbody tr").first();
		await student.press("Help");
		await student.field("Search").fill(",sfx");
		await student.sees("stack-deferred indexed", firstRow);
		await student.field("Search").fill("charOut");
		await student.sees(/0xFC16.*output port/, firstRow);
		assert.equal(await focused(student), "Search");

		await student.field("Search").fill("writes-code");
		await student.button("writes-code").press("Enter");
		await student.sees("Mended");
		assert.equal(await focused(student), "Mistakes");
		await student.page.keyboard.press("Escape");
		await student.field("Search").waitFor({ state: "detached" });
	},
);

pageTest("an error with a caret is set in columns", async (student) => {
	const assertMonospace = async () => {
		const error = student.page.getByRole("alert").getByText("^^^");
		const font = await error.evaluate((it) => getComputedStyle(it).fontFamily);
		assert.match(font, /monospace/);
	};
	await student.open("bad.pep", lines("LDWA none,d / .BURN 0xFFFF / .END"));
	await student.menu("File", "Download object code");
	await assertMonospace();

	await student.press("Dismiss");
	await student.open("p.pep", STORES);
	await student.press("Settings");
	await student.page.getByLabel("Operating system").selectOption("bad.pep");
	await student.press("Save");
	await assertMonospace();
});
