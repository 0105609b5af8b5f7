// Microcode in the page: writing it, its tests, and the picture of the datapath.
import assert from "node:assert/strict";
import type { Student } from "./browser";
import { fixture, pageTest } from "./suite";

const LOW = "A=5, B=10, AMux=1, ALU=1, CMux=1, C=5; SCk, LoadCk";
const HIGH = "A=4, B=9, AMux=1, CSMux=1, ALU=2, CMux=1, C=4; LoadCk";
const HIGH_WITHOUT_CARRY = "A=4, B=9, AMux=1, ALU=1, CMux=1, C=4; LoadCk";

const addsp = (high: string) =>
	`// ADDSP n,i\nUnitPre: IR=0x500004, SP=0xFB8B\nUnitPost: SP=0xFB8F\n${LOW}\n${high}\n`;

const caption = ({ page }: Student) => page.locator(".datapath figcaption");
const unitTests = ({ page }: Student) => page.locator(".pane.unit");
const choice = ({ page }: Student, name: string) =>
	page.getByRole("combobox", { name, exact: true });

const carries = (student: Student, wire: string, value: string) =>
	student.sees(value, student.page.locator(`[data-value="${wire}"] .lit`));

const isDrawn = ({ page }: Student, selector: string) =>
	page.locator(selector).waitFor({ state: "attached" });

async function replaceLine(student: Student, start: string, text: string) {
	await student.goTo(start);
	await student.page.keyboard.press("Shift+End");
	await student.page.keyboard.insertText(text);
}

pageTest(
	"the datapath follows the debugger and the cursor",
	async (student) => {
		await student.example("addsp");
		await student.sees("2 of 2 tests passed", unitTests(student));
		await carries(student, "BBus>Marb", "20");

		await student.press("Step", "Step", "Step");
		await student.isAt("4. MemRead");
		assert.equal(await student.page.locator(".beat.reached").count(), 3);
		await isDrawn(student, '[data-part="Mdr"].latches');
		await student.press("Step back");
		await student.sees("read, cycle 2 of 3", caption(student));

		await student.breakAt("9. B=5");
		await carries(student, "CBus>Bank", "8A");
		await choice(student, "Test").selectOption("test 2");
		await carries(student, "CBus>Bank", "08");

		await student.goTo("6. MemRead");
		await student.press("Run");
		await student.isAt("9. B=5");
		await student.press("Run");
		await student.sees("after 10 cycles, and the test passes", student.status);
		await student.press("Run back");
		await student.isAt("9. B=5");
	},
);

pageTest(
	"one click debugs the counterexample, which stays through a mend and its undo",
	async (student) => {
		await student.open("add.pepcpu", addsp(HIGH_WITHOUT_CARRY));
		await student.sees(
			"this is not ADDSP,i",
			student.page.locator(".problems"),
		);
		await student.press("Debug the counterexample");
		await carries(student, "Bank>BBus", "FF");
		await student.press("Run");
		await student.sees("SP is 0x0000, but should be 0x0100", caption(student));

		await replaceLine(student, "A=4", HIGH);
		await student.sees("It agrees with ADDSP,i", unitTests(student));
		await carries(student, "CsMux>Alu", "1");

		await student.menu("Edit", "Undo");
		await student.sees("This is not ADDSP,i", unitTests(student));
		await carries(student, "CBus>Bank", "00");
	},
);

pageTest(
	"new microcode is completed, explained and formatted, and a missing signal shows",
	async (student) => {
		const { page } = student;
		await student.press("New file");
		await student.enter("Name", "new.pepcpu");
		await student.sees("There is no test", unitTests(student));

		await page.keyboard.type("c=11,a=23,amux=1,alu=0;Loa");
		await student.sees("Stopped at line 1", caption(student));
		await page.getByRole("option", { name: /^LoadCk/ }).click();
		await isDrawn(student, '[data-part="CMux"].missing');
		await carries(student, "Alu>CMux", "01");
		await isDrawn(student, '[data-wire="CBus>Bank"].starved');

		await student.menu("Edit", "Format");
		await student.sees("A=23, AMux=1, ALU=0, C=11; LoadCk", student.source);
		await page.locator(".token-keyword", { hasText: "ALU" }).hover();
		await student.sees("Cycle 1", page.locator(".hover"));

		await student.press("Read the lesson");
		await student.sees("A clock latches a wire that has no value.");
		await student.tab("ALU").click();
		await student.sees("a XOR b", page.locator(".help"));
	},
);

pageTest(
	"each file keeps its own bus through a rename and a reload, and assembly sees none of it",
	async (student) => {
		const { page } = student;
		const wide = page.getByRole("img", { name: /two-byte bus/ });
		await student.open("mar.pepcpu", "A=1, B=2; MARCk\n");
		await choice(student, "Bus").selectOption("two bytes");
		await student.sees(
			"the signal MARMux is missing",
			page.locator(".problems"),
		);

		await student.open("add.pepcpu", addsp(HIGH));
		await page.getByRole("img", { name: /one-byte bus/ }).waitFor();
		await student.tab("hanoi.pep").click();
		await student.terminal.waitFor();
		assert.equal(await page.locator(".datapath, .pane.unit").count(), 0);

		await student.tab("mar.pepcpu").click();
		await student.rename("address");
		await student.tab("address.pepcpu").waitFor();
		await page.reload();
		await wide.waitFor();
		assert.equal(
			await student.download("Download source"),
			"A=1, B=2; MARCk\n",
		);
	},
);

pageTest(
	"a link brings microcode with its specification, whose failing case is debugged",
	async (student) => {
		const specification = `submission = "microcode"
[[case]]
name = "carry"
pre = "IR=0x500021, SP=0x12F0"
post = "SP=0x1311"
`;
		await student.open("add.pepcpu", addsp(HIGH_WITHOUT_CARRY));
		await student.open("add.toml", specification);
		await student.press("Share");
		const link = await student.link();
		await student.page.evaluate(() => localStorage.clear());

		const reader = await student.secondTab(link);
		await reader.page
			.getByRole("tab", { name: "add.pepcpu", selected: true })
			.waitFor();
		await reader.press("Run tests");
		await reader.sees("add.pepcpu scores 0 of 1");
		await reader.press("Debug this case");
		await carries(reader, "CBus>Bank", "11");

		await reader.tab("hanoi.pep").click();
		await reader.terminal.waitFor();
		assert.equal(await reader.button("Run tests").count(), 0);
	},
);

/** Runs in the page. Gives each wire that passes through a part or a label. */
function collisions(): string[] {
	const all = <T extends Element>(selector: string) => [
		...document.querySelectorAll<T & SVGElement>(`.datapath ${selector}`),
	];
	const parts = all<SVGGraphicsElement>("[data-part] > .body");
	const labels = all<SVGGraphicsElement>("text:not(.value text)");
	const boxes = [...parts, ...labels].map((it) => ({ it, box: it.getBBox() }));

	const found = new Set<string>();
	for (const line of all<SVGPathElement>(".wire .line")) {
		for (let along = 0; along < line.getTotalLength(); along += 6) {
			const { x, y } = line.getPointAtLength(along);
			const hit = boxes.find(
				({ box }) =>
					x > box.x + 1 &&
					x < box.x + box.width - 1 &&
					y > box.y + 1 &&
					y < box.y + box.height - 1,
			);
			if (hit)
				found.add(`${line.parentElement?.dataset.wire}: ${hit.it.outerHTML}`);
		}
	}
	return [...found];
}

pageTest(
	"every wire of both buses is drawn, through no part and no label",
	async (student) => {
		const { page } = student;
		// The script's own names for functions are not defined in the page.
		await page.evaluate("globalThis.__name = (it) => it");

		for (const [name, wires] of [
			["addsp", 31],
			["stbx", 41],
		] as const) {
			await student.open(`${name}.pepcpu`, fixture(`asm/${name}.pepcpu`));
			await student.sees(name.toUpperCase(), unitTests(student));
			await student.press("Step", "Step", "Step");
			await student.sees("Cycle 4", caption(student));

			assert.equal(await page.locator(".wire").count(), wires);
			assert.deepEqual(await page.evaluate(collisions), []);
		}
	},
);

/** Runs in the page. Gives the wires that lie over the middle of a dot. */
function wiresOverDots(): string[] {
	const dots = [...document.querySelectorAll(".datapath circle")];
	return dots.flatMap((dot) => {
		const { x, y, width, height } = dot.getBoundingClientRect();
		const top = document.elementFromPoint(x + width / 2, y + height / 2);
		if (!top?.matches(".line")) return [];
		return top.parentElement?.dataset.wire ?? [];
	});
}

pageTest(
	"a lit wire hides no dot that joins it to another",
	async (student) => {
		await student.open("add.pepcpu", addsp(HIGH));
		await student.goTo("A=5");
		await carries(student, "Bank>BBus", "04");
		assert.deepEqual(await student.page.evaluate(wiresOverDots), []);
	},
);
