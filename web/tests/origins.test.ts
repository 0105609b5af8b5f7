// What is shown is what runs, and a result is never shown as that of another text.
import assert from "node:assert/strict";
import { lines } from "./browser";
import { fixture, pageTest } from "./suite";

const prints = (number: number) => lines(`DECO ${number},i / STOP / .END`);
const expects = (output: number) => `[[case]]\noutput = "${output}"\n`;

pageTest("the file that is shown runs, whatever its name", async (student) => {
	const files = [
		["prog.pep.txt", prints(11), "11"],
		["lab1.2", prints(22), "22"],
		["bytes.txt", "38 00 21 00 zz\n", "33"],
	] as const;

	for (const [name, text, output] of files) {
		await student.open(name, text);
		await student.press("Run");
		await student.sees(new RegExp(`^${output}$`), student.terminal);
	}
	await student.sees("DECO", student.field("Disassembly"));
});

pageTest(
	"Run says what it does with a file that is no program",
	async (student) => {
		await student.open("p.pep", prints(1));
		await student.open(
			"p.toml",
			'[[case]]\ninput-file = "one.txt"\noutput = "1"\n',
		);
		await student.press("Run");
		await student.sees("p.toml is not a program, so p.pep runs");
		await student.sees("DECO", student.source);

		await student.open("one.txt", "12 34");
		await student.press("Run");
		await student.sees("one.txt is the input or output of a test case");
	},
);

pageTest(
	"a link's files refer to one another under their new names",
	async (student) => {
		await student.open("model.pep", prints(7));
		await student.open("start.pep", prints(7));
		await student.open(
			"start.toml",
			'reference = "model.pep"\n[[case]]\ninput = ""\n',
		);
		await student.press("Share");
		const before = await student.link();
		await student.page.getByLabel("Include model.pep").check();
		await student.page.waitForFunction(
			(old) =>
				document.querySelector<HTMLInputElement>("dialog [readonly]")?.value !==
				old,
			before,
		);
		const link = await student.link();
		await student.press("Cancel");

		for (const name of ["model.pep", "start.pep"]) {
			await student.tab(name).click();
			await student.source.fill(prints(8));
		}
		const reader = await student.secondTab(link);
		await reader.sees("model.pep is here as model-2.pep");
		await reader.press("Run tests");
		await reader.sees("start-2.pep scores 1 of 1 on start-2.toml");
	},
);

pageTest("Share ticks only what belongs to the program", async (student) => {
	await student.open(
		"named.toml",
		`program = "p.pep"\nreference = "hanoi.pep"\n[[case]]\ninput-file = "a.in"\n`,
	);
	await student.open("a.in", "1");
	await student.open("other.toml", expects(2));
	await student.open("p.pep", prints(1));
	await student.press("Share");
	await student.link();

	const ticked = student.page.locator("dialog label:has(:checked)");
	const names = (await ticked.allTextContents()).map((it) => it.split(" ")[1]);
	assert.deepEqual(names, ["named.toml", "a.in"]);
});

pageTest(
	"a score names what it is of, and goes or greys with it",
	async (student) => {
		const tests = student.page.locator(".tests");
		const choice = student.page.getByRole("combobox", {
			name: "Specification",
		});
		await student.open("a.toml", expects(1));
		await student.open("b.toml", expects(2));
		await student.open("p.pep", prints(1));
		await choice.selectOption("a.toml");
		await student.press("Run tests");
		await student.sees("p.pep scores 1 of 1 on a.toml", tests);

		await choice.selectOption("b.toml");
		await student.sees("Not run on p.pep yet", tests);
		await choice.selectOption("a.toml");
		await student.field("Prepared input").fill("no part of a score");
		await student.sees(/on a\.toml\.pass/, tests);

		await student.tab("a.toml").click();
		await student.source.fill(expects(3));
		await student.sees("This is out of date", tests);
		await student.tab("hanoi.pep").click();
		await student.sees("Not run on hanoi.pep yet", tests);
	},
);

pageTest(
	"a case is debugged under its specification's machine options",
	async (student) => {
		await student.open("os.pep", fixture("asm/os.pep"));
		await student.open("p.pep", lines("SHOW n,i / STOP / n: .EQUATE 1 / .END"));
		const options =
			'os = "os.pep"\ntraps = ["DECO=SHOW"]\ndefines = { n = 42 }\n';
		await student.open("p.toml", options + expects(0));
		await student.press("Run tests", "Debug this case");
		await student.isAt("SHOW");

		await student.press("Step");
		await student.page
			.getByRole("tab", { name: "os.pep", selected: true })
			.waitFor();
		await student.press("Run");
		await student.sees(/^42$/, student.terminal);

		// The case goes with the text that it came from.
		await student.tab("p.toml").click();
		await student.source.fill(expects(1));
		await student.field("Prepared input").waitFor();
	},
);

pageTest("Run runs the new text while the old one loops", async (student) => {
	await student.open("p.pep", lines("loop: BR loop / .END"));
	await student.press("Run");
	await student.sees("Running", student.status);

	await student.source.fill(prints(5));
	await student.press("Run");
	await student.sees(/^5$/, student.terminal);
});

pageTest("the console's restart and run take the new text", async (student) => {
	await student.open("p.pep", prints(1));
	await student.press("Step");
	await student.tab("Console").click();

	await student.source.fill(prints(2));
	await student.enter("Command", "restart");
	await student.sees(/^Paused$/, student.status);
	await student.enter("Command", "continue");
	await student.sees(/^2$/, student.terminal);

	await student.source.fill(prints(3));
	await student.enter("Command", "run");
	await student.sees(/^3$/, student.terminal);
	await student.sees(/^Finished$/, student.status);
});

pageTest("advice names the page's own ways, and no flags", async (student) => {
	await student.example("os");
	await student.press("Run");
	await student.sees(
		"Choose it in a program's Settings",
		student.page.getByRole("alert"),
	);

	await student.open("p.pep", lines("MULA 1,i / STOP / .END"));
	await student.press("Settings");
	await student.page.getByLabel("Operating system").selectOption("os.pep");
	await student.press("Save");
	const problems = student.page.getByRole("list", { name: "Problems" });
	await student.sees("in Settings, under Renamed traps: NOP0=MULA", problems);
	assert.doesNotMatch(await problems.innerText(), /--/);
});

pageTest(
	"an overwritten instruction is shown as memory has it",
	async (student) => {
		await student.open(
			"p.pep",
			lines(
				"LDBA 0x70,i / STBA sum,d ;allow writes-code / sum: ADDA 4,i / STOP / .END",
			),
		);
		await student.press("Settings");
		await student.page.getByLabel("Checks").uncheck();
		await student.press("Save");
		await student.breakAt("ADDA");
		await student.press("Run");
		await student.isAt("in memory: SUBA");

		await student.press("Step back");
		await student.page.getByText("in memory").waitFor({ state: "detached" });
	},
);
