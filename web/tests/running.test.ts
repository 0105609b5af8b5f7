import assert from "node:assert/strict";
import { lines } from "./browser";
import { fixture, pageTest } from "./suite";

const COUNT = lines(
	"LDWA 0,i / loop: ADDA 1,i / STWA n,d / CPWA 5,i / BRLT loop / DECO n,d / LDBA '!',i / STBA charOut,d / STOP / n: .BLOCK 2 ;#2d / .END",
);

pageTest(
	"a conditional breakpoint follows an edit, and the old run is marked",
	async (student) => {
		await student.open("p.pep", COUNT);
		await student.goTo("CPWA");
		await student.source.press("Shift+F9");
		await student.enter("Condition", "n == 3");
		await student.press("Run");
		await student.button(/^n: 3/).waitFor();
		await student.source.press("Control+Home");
		await student.page.keyboard.insertText(";one\n;two\n");
		await student.sees("out of date", student.status);
		await student.isAt("CPWA");
		await student.press("Run");
		await student.sees(/^At a breakpoint$/, student.status);
		await student.isAt("CPWA");
	},
);

pageTest(
	"who wrote a variable, a register, a byte and a character; and values can be set",
	async (student) => {
		await student.open("p.pep", COUNT);
		await student.breakAt("DECO");
		await student.press("Run", /^n: 5/, "Who wrote this?");
		await student.isAt("STWA");
		await student.press(/^A: 0005/, "Who wrote this?");
		await student.isAt("ADDA");
		await student.press("Run");
		await student.isAt("DECO");
		await student.tab("Memory").click();
		await student.enter("Go to", "n");
		await student.press(/^001A: 05/);
		await student.enter("Value", "9");
		await student.tab("Watch").click();
		await student.enter("Add a watch", "n * 2");
		await student.sees("n * 2 = 18");
		await student.tab("Console").click();
		await student.enter("Command", "continue");
		await student.sees("9!", student.terminal);
		await student.terminal.getByText("9!").click({ position: { x: 11, y: 7 } });
		await student.press("Who printed this?");
		await student.isAt("STBA");
		for (const key of ["ArrowLeft", "Enter"]) await student.terminal.press(key);
		await student.isAt("DECO");
	},
);

pageTest("every motion, by its key", async (student) => {
	await student.example("recursion");
	await student.field("Prepared input").fill("2");
	await student.breakAt(";print sum(limit)");
	const walk = [
		["F5", "limit,s"],
		["F11", "-4,s"],
		["F11", "SUBSP"],
		["F11", "CALL"],
		["F10", "ADDSP"],
		["F7", "RET"],
		["Shift+F11", "ADDSP"],
		["Shift+F7", "CALL"],
		["Control+F7", "limit,s"],
		["Control+Shift+F5", "BR"],
	];
	for (const [key = "", line = ""] of walk) {
		await student.page.keyboard.press(key);
		await student.isAt(line);
	}
	await student.page.getByLabel("Slow motion").selectOption("40");
	await student.press("Run");
	await student.sees("At a breakpoint", student.status);
	await student.press("Run");
	await student.sees("The sum is 3", student.terminal);
});

pageTest(
	"the picture has frames, heap objects, and an arrow for each pointer",
	async (student) => {
		await student.example("list");
		await student.field("Prepared input").fill("4 5 0");
		await student.breakAt("DECO");
		await student.press("Run");
		await student.sees(
			"newest",
			student.page.getByRole("group", { name: "main" }),
		);
		assert.equal(
			await student.page.getByRole("group", { name: "4 bytes" }).count(),
			2,
		);
		await student.page
			.locator("path.pointer")
			.nth(2)
			.waitFor({ state: "attached" });
		assert.equal(await student.page.locator("path.pointer").count(), 3);
	},
);

pageTest(
	"a mistake stops at its line with its lesson, unless checks are off",
	async (student) => {
		await student.open(
			"p.pep",
			lines("LDWA 7,i / first: STWA first,d / DECO 1,i / STOP / .END"),
		);
		await student.press("Run");
		await student.sees("Stopped at a mistake", student.status);
		await student.isAt("STWA");
		await student.page
			.getByRole("alert")
			.getByRole("button", { name: "Read the lesson" })
			.click();
		await student.sees("With the mistake");
		await student.press("Close help", "Settings");
		await student.page.getByLabel("Checks").uncheck();
		await student.press("Save", "Run");
		await student.sees("Finished", student.status);
	},
);

pageTest(
	"another file serves as the operating system, with a renamed trap",
	async (student) => {
		await student.open("os.pep", fixture("asm/os.pep"));
		await student.open("p.pep", lines("SHOW 42,i / STOP / .END"));
		await student.sees("1 problem");
		await student.press("Settings");
		await student.page.getByLabel("Operating system").selectOption("os.pep");
		await student.enter("Renamed traps", "DECO=SHOW");
		await student.page
			.getByRole("list", { name: "Problems" })
			.waitFor({ state: "detached" });
		await student.press("Run");
		await student.sees("42", student.terminal);
		await student.sees(/step \d{2,} of/);
	},
);

pageTest(
	"an endless loop that floods the terminal can be paused and walked back",
	async (student) => {
		await student.open(
			"p.pep",
			lines(
				'loop: STRO m,d / BR loop / m: .ASCII "again and again\\n\\x00" / .END',
			),
		);
		await student.press("Run");
		await student.sees(/[\d,]{9,} earlier characters/, student.terminal);
		await student.press("Pause");
		await student.sees("Paused", student.status);
		assert.ok(((await student.terminal.textContent()) ?? "").length < 20_000);
		await student.press("Run back", "Restart");
		await student.sees("step 0 of 0");
	},
);

pageTest(
	"a step that prints leaves what is selected in the terminal",
	async (student) => {
		const program = "DECO 12,i / DECO 34,i / DECO 56,i / STOP / .END";
		await student.open("p.pep", lines(program));
		await student.press("Restart", "Step");
		await student.sees("12", student.terminal);
		await student.terminal.evaluate((screen) => {
			const text = screen.querySelector(".older + span")?.firstChild;
			if (text) getSelection()?.setBaseAndExtent(text, 0, text, 2);
		});

		await student.page.keyboard.press("F11");
		await student.sees("1234", student.terminal);
		await student.page.keyboard.press("F7");
		await student.sees("step 1 of 2");
		assert.equal(await student.terminal.textContent(), "12");
		assert.equal(await student.page.evaluate("String(getSelection())"), "12");
	},
);

pageTest(
	"a long output reads as one text, and any character leads to its step",
	async (student) => {
		const program =
			"LDWX 1000,i / again: STWX n,d / DECO n,d / LDBA 10,i / STBA charOut,d / ADDX 1,i / CPWX 1210,i / BRLT again / STOP / n: .BLOCK 2 / .END";
		const printed = Array.from({ length: 210 }, (_, at) => 1000 + at);
		await student.open("p.pep", lines(program));

		// The terminal keeps the last six of these lines apart from the older ones.
		for (const line of [203, 204]) {
			await student.press("Run");
			await student.sees("Finished", student.status);
			const selected = await student.terminal.evaluate((screen) => {
				getSelection()?.selectAllChildren(screen);
				const text = String(getSelection());
				getSelection()?.removeAllRanges();
				return text;
			});
			assert.equal(selected.trimEnd(), printed.join("\n"));

			const { x, y } = await student.terminal.evaluate((screen, line) => {
				const range = new Range();
				range.selectNodeContents(screen);
				const boxes = [...range.getClientRects()].filter(
					({ width, height }) => width > 20 && height < 30,
				);
				const tops = [...new Set(boxes.map(({ top }) => top))].sort(
					(a, b) => a - b,
				);
				return { x: (boxes[0]?.left ?? 0) + 3, y: (tops[line] ?? 0) + 6 };
			}, line);
			await student.page.mouse.click(x, y);
			await student.press("Who printed this?");
			await student.sees(`step ${(7 * line + 2).toLocaleString("en-US")} of`);
			await student.press("Restart");
			await student.sees("step 0 of 0");
		}
	},
);

pageTest(
	"a worker that dies is replaced, and the text is kept",
	async (student) => {
		await student.open("p.pep", COUNT);
		await student.page.evaluate("workers[0].postMessage({ to: 'nowhere' })");
		await student.sees("Your text is kept. A new one has been started");
		await student.press("Run");
		await student.sees("5!", student.terminal);
	},
	{
		before:
			"workers = []; Worker = class extends Worker { constructor(url) { super(url); workers.push(this); } }",
	},
);

pageTest(
	"markup stays text, and the transcript can be copied",
	async (student) => {
		const markup = "<img src=x onerror=alert(1)>";
		await student.open(
			`${markup}.pep`,
			lines(`STRO m,d ;${markup} / STOP / m: .ASCII "${markup}\\x00" / .END`),
		);
		await student.press("Run");
		await student.sees(markup, student.terminal);
		await student.press("Copy transcript");
		await student.sees("Transcript copied");
		assert.equal(
			await student.page.evaluate("navigator.clipboard.readText()"),
			markup,
		);
		await student.source.fill(markup);
		await student.sees("problem");
		assert.equal(await student.page.locator("img[onerror]").count(), 0);
	},
	{ permissions: ["clipboard-read", "clipboard-write"] },
);

pageTest(
	"a specification marks each case, and a failing one opens in the debugger",
	async (student) => {
		await student.open(
			"p.pep",
			lines("DECI n,d / DECO n,d / STOP / n: .BLOCK 2 / .END"),
		);
		const spec = (input: number) =>
			`[[case]]\nname = "of ${input}"\ninput = "${input}"\noutput = "${Math.abs(input)}"\n`;
		await student.open("p.toml", spec(4) + spec(-6));
		await student.press("Run tests");
		await student.sees("p.pep scores 1 of 2");
		await student.sees(/fail.*of -6/, student.page.getByRole("listitem"));
		await student.press("Debug this case");
		await student.isAt("DECI");
		await student.press("Run");
		await student.sees(/^-6\s*-6$/, student.terminal);
		await student.press("Restart");
		await student.sees("step 0 of 0");
		await student.press("Run");
		await student.sees(/^-6\s*-6$/, student.terminal);
		await student.press("Use my own", "Run");
		await student.sees("Waiting for input", student.status);
		await student.open(
			"other.toml",
			'[[case]]\nname = "cell"\ninput = "3"\nexpect = { n = 4 }\n',
		);
		await student.press("Run tests");
		await student.sees(/fail.*cell.*4/, student.page.getByRole("listitem"));
	},
);

pageTest("the console's breakpoints are the gutter's", async (student) => {
	await student.open("p.pep", COUNT);
	await student.press("Step");
	await student.tab("Console").click();
	await student.enter("Command", "break 4 if n == 2");
	await student.page.getByTitle("n == 2").waitFor();
	await student.press("Run");
	await student.button(/^A: 0002/).waitFor();
	await student.enter("Command", "delete 1");
	await student.page.getByTitle("n == 2").waitFor({ state: "detached" });
});
