// The desk with other kinds of assignment and class.
import assert from "node:assert/strict";
import { lines } from "./browser";
import { type Folder, PARTS, zip } from "./desk/class";
import { deskTest } from "./desk/teacher";

deskTest(
	"parts are marked on one screen, each with its own file and comments",
	async (teacher) => {
		await teacher.read("102");
		await teacher.sees("not handed in");
		await teacher.type("1", "2");
		await teacher.isReading("103");
		await teacher.type("0");

		await teacher.isReading("104");
		await teacher.page.getByLabel("File for one").selectOption("uno.pep");
		await teacher.sees("DECO 1,i", teacher.region("Program"));
		await teacher.page.locator('[data-line="1"]').last().click();
		await teacher.type("Name it one.pep");
		assert.equal(
			await teacher.field("Comment").inputValue(),
			"uno.pep:1: Name it one.pep",
		);
		await teacher.page.keyboard.type("fff");

		await teacher.isReading("105");
		await teacher.page.keyboard.press("Escape");
		await teacher.hasScore("102", "4");
		await teacher.hasScore("104", "10.5");
		await teacher.agreesWithCommand(PARTS, "grade whole.toml class.zip");
	},
	{ files: PARTS },
);

const printing = (text: string): string =>
	lines(`STRO text,d / STOP / text: .ASCII "${text}\\x00" / .END`);

/** In turn, so that each worker meets each kind. */
const PROGRAMS = [
	printing("Hello"),
	printing("HELLO"),
	lines("STRO text,d / STOP / .END"),
	printing("hello"),
	lines("again: BR again / .END"),
];
/** Enough for a second worker. */
const STUDENTS = 100;

function largeClass(): Folder {
	const members: Folder = {};
	for (let at = 0; at < STUDENTS; at++)
		members[`s_${1000 + at}_${at}_a.pep`] =
			PROGRAMS[at % PROGRAMS.length] ?? "";
	return {
		"class.zip": zip(members),
		"hello.toml":
			'max-steps = 5000\n[[case]]\nname = "greets"\noutput = "Hello"\n',
	};
}

deskTest(
	"a large class is grouped by cause, and a cause shows its students",
	async (teacher) => {
		await teacher.row("1099").waitFor();
		const causes = teacher.region("What went wrong").getByRole("button");
		const [first, ...others] = await causes.allTextContents();
		assert.match(
			first ?? "",
			/^40The output would pass with ignore = \["case"\]/,
		);
		assert.match(
			others.join("\n"),
			/^20Does not assemble: undefined symbol textSuch as 1002/m,
		);

		await causes.filter({ hasText: "Does not assemble" }).click();
		const shown = await teacher.table.getByRole("rowheader").allTextContents();
		assert.deepEqual(
			[shown.length, shown[0], shown[19]],
			[20, "s (1002)", "s (1097)"],
		);
		await teacher.agreesWithCommand(largeClass(), "grade hello.toml class.zip");
	},
	{ files: largeClass() },
);

const LOW = "A=5, B=10, AMux=1, ALU=1, CMux=1, C=5; SCk, LoadCk";
const HIGH = "A=4, B=9, AMux=1, CSMux=1, ALU=2, CMux=1, C=4; LoadCk";
const HIGH_WITHOUT_CARRY = "A=4, B=9, AMux=1, ALU=1, CMux=1, C=4; LoadCk";

const MICROCODE: Folder = {
	"class.zip": zip({
		"ann_101_1_add.pepcpu": `${LOW}\n${HIGH}\n`,
		"bo_102_2_add.pepcpu": `UnitPre: SP=0x0001\n${LOW} // low\n${HIGH_WITHOUT_CARRY}\n`,
		"cy_103_3_add.pepcpu": `${LOW}\nAMax=1\n`,
	}),
	"add.toml": `submission = "microcode"
[[case]]
name = "small"
pre = "IR=0x500004, SP=0xFB8B"
post = "SP=0xFB8F"
[[case]]
name = "carry"
pre = "IR=0x500001, SP=0x12FF"
post = "SP=0x1300"
[[manual]]
name = "Style"
points = 2
`,
};

deskTest(
	"microcode is graded, read with its findings, and commented on",
	async (teacher) => {
		await teacher.sees("Fails carry", teacher.region("What went wrong"));
		await teacher.sees("Microcode is not compared");
		await teacher.read("101");
		await teacher.sees("CSMux=1", teacher.region("Program"));
		assert.equal(await teacher.region("Findings").count(), 0);
		await teacher.type("2");

		await teacher.isReading("102");
		await teacher.sees("// low", teacher.page.locator(".token-comment"));
		await teacher.sees("AMux", teacher.page.locator(".token-keyword"));
		await teacher.page.locator('[data-line="3"]').click();
		await teacher.type("Add the carry", "1");

		await teacher.isReading("103");
		await teacher.sees("AMax", teacher.region("Findings"));
		await teacher.type("0");
		await teacher.hasScore("102", "2");
		await teacher.agreesWithCommand(MICROCODE, "grade add.toml class.zip");
	},
	{ files: MICROCODE },
);

deskTest(
	"a failing case of microcode opens in the datapath, from the case's state",
	async (teacher) => {
		await teacher.read("102");
		await teacher.press("Debug this case");
		// The case has 0xFF in the low byte of SP, where the student's own line has 1.
		await teacher.sees(
			"FF",
			teacher.page.locator('[data-value="AMux>Alu"] .lit'),
		);

		await teacher.press("Back to marking");
		await teacher.isReading("102");
	},
	{ files: MICROCODE },
);
