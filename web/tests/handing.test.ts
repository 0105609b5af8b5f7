// From a run to a test, and from the tests to the report.
import assert from "node:assert/strict";
import { lines, type Student } from "./browser";
import { fixture, pageTest } from "./suite";

const TWICE = lines(
	'STRO ask,d / DECI n,d / BRLT bad / LDWA n,d / ASLA / STWA n,d / DECO n,d / STOP / bad: HEXO n,d / STOP / ask: .ASCII "<b>n</b>? \\x00" / n: .BLOCK 2 / .END',
);

async function keepRunOn(student: Student, answer: string) {
	await student.press("Run");
	await student.answer(answer);
	await student.press("Keep as a test");
}

pageTest(
	"runs are kept as tests, which then catch a change",
	async (student) => {
		await student.open("twice.pep", TWICE);
		await keepRunOn(student, "4");
		await student.sees('Kept in twice.toml as "input 4"');
		await keepRunOn(student, "7");
		await student.sees('as "input 7"');
		await student.press("Keep as a test");
		await student.sees("already has this input");

		await student.page.reload();
		await student.press("Run tests");
		await student.sees("twice.pep scores 2 of 2");

		await student.goTo("ASLA");
		await student.page.keyboard.insertText("ASLA\n");
		await student.press("Run tests");
		await student.sees("twice.pep scores 0 of 2");
	},
);

pageTest(
	"the report has the name, the runs and the unreached lines, all as text",
	async (student) => {
		const { page } = student;
		await student.open("twice.pep", TWICE);
		await student.menu("File", "Hand in");
		await student.sees("has no tests yet");
		await student.press("Close");

		await keepRunOn(student, "4");
		await student.sees("Kept in");
		await student.menu("File", "Hand in");
		await student.enter("Your name", "<i>A. Student</i>");
		await student.sees("1 of 1 test passed");

		const report = page.frameLocator("iframe").locator("body");
		for (const text of ["<i>A. Student</i>", "<b>n</b>? 4\n8", "HEXO n,d"])
			await student.sees(text, report);
		assert.equal(await report.locator("b, i").count(), 0);
		const footer = await report.evaluate(() => {
			const page = [...(document.styleSheets[0]?.cssRules ?? [])].at(-1);
			return page?.cssText;
		});
		assert.match(footer ?? "", /content: "<i>A. Student<\/i>\stwice.pep"/);

		const started = page.waitForEvent("download");
		await student.press("Download zip");
		const chunks = await (await (await started).createReadStream()).toArray();
		const zip = Buffer.concat(chunks).toString("latin1");
		for (const ending of [".pep", ".pepo", ".pepl", "-report.html"])
			assert.ok(zip.includes(`twice${ending}`), ending);

		// A report is never offered under a name that it does not have.
		await student.field("Your name").fill("Another");
		await page.locator("iframe").waitFor({ state: "detached" });
	},
);

pageTest("a trap's handler is handed in with its program", async (student) => {
	const { page } = student;
	await student.open("mine.pep", fixture("asm/os.pep"));
	await student.open("trap.pep", lines("NOP0 / STOP / .END"));
	await student.open(
		"trap.toml",
		'program = "trap.pep"\nos = "mine.pep"\n[[case]]\noutput = ""\n',
	);
	await student.menu("File", "Hand in");
	await student.enter("Your name", "A. Student");
	await student.sees("doNOP0:", page.frameLocator("iframe").locator("body"));

	const started = page.waitForEvent("download");
	await student.press("Download zip");
	const chunks = await (await (await started).createReadStream()).toArray();
	assert.ok(Buffer.concat(chunks).includes("os/mine.pep"));
});
