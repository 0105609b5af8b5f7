import assert from "node:assert/strict";
import { lines, PAGE, type Student } from "./browser";
import { fixture, pageTest } from "./suite";

const isReleasedFile = async (student: Student) => {
	await student.tab("echo.pep").click();
	await student.press("Run");
	await student.sees(/^41\s*42 é$/, student.terminal);
};

pageTest(
	"an edit survives a reload, and reaches a second tab",
	async (student) => {
		const other = await student.secondTab();
		await student.source.pressSequentially(";from the first ");
		await other.sees(";from the first", other.source);
		await other.open("second.pep", ";from the second");
		await student.tab("second.pep").waitFor();
		await student.page.reload();
		await student.sees(";from the second", student.source);
		await student.tab("hanoi.pep").click();
		await student.sees(";from the first ;Towers", student.source);
	},
);

pageTest(
	"a tab that missed another's edit keeps both versions",
	async (student) => {
		await student.open("p.pep", ";old");
		await student.page.evaluate(
			"localStorage['pep9.file.p.pep'] = localStorage['pep9.file.p.pep'].replace('old', 'theirs')",
		);
		await student.source.fill(";mine");
		await student.sees("That version is kept as p-2.pep");
		await student.tab("p-2.pep").click();
		await student.sees(";theirs", student.source);
	},
);

pageTest("rename, delete and undo, export and import", async (student) => {
	await student.open("p.pep", ";kept");
	await student.menu("File", "Rename file");
	await student.enter("Name", "hanoi.pep");
	await student.sees("There is a file named hanoi.pep already");
	await student.enter("Name", "q");
	const all = await student.download("Export all files");
	await student.menu("File", "Delete");
	await student.press("Undo");
	await student.sees(";kept", student.source);
	await student.menu("File", "Delete");
	await student.page.reload();
	await student.choose("pep9-files.json", all);
	await student.tab("q.pep").waitFor();
	assert.deepEqual(
		await student.page
			.getByRole("tablist", { name: "Files" })
			.getByRole("tab")
			.allTextContents(),
		["hanoi.pep", "q.pep"],
	);
});

pageTest(
	"full storage is announced at once, with the download",
	async (student) => {
		await student.page.evaluate(
			"for (let size = 1 << 22, key = 0; size > 0; ) try { localStorage[key++] = 'x'.repeat(size) } catch { size >>= 1 }",
		);
		await student.source.pressSequentially(";not to be lost");
		await student.sees("storage is full", student.page.getByRole("alert"));
		assert.match(
			await student.download("Download source"),
			/^;not to be lost;Towers/,
		);
	},
);

pageTest(
	"forbidden storage is announced, and the page still runs",
	async (student) => {
		await student.sees("storage is forbidden", student.page.getByRole("alert"));
		await student.press("Run");
		await student.sees("Number of discs", student.terminal);
	},
	{
		before:
			"Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError') } })",
	},
);

pageTest(
	"a link carries an exercise, runs nothing and replaces nothing",
	async (student) => {
		await student.open(
			"p.pep",
			lines(";the teacher's / DECO 1,i / STOP / .END"),
		);
		await student.field("Prepared input").fill("5 é");
		await student.open("p.toml", '[[case]]\noutput = "1"\n');
		await student.press("Share");
		const link = await student.link();
		await student.press("Cancel");
		await student.menu("File", "Delete");
		await student.tab("p.pep").click();
		await student.source.fill(";my own");
		const reader = await student.secondTab(link);
		await reader.sees("p.pep is here as p-2.pep");
		await reader.sees(";the teacher's", reader.source);
		assert.equal(await reader.field("Prepared input").inputValue(), "5 é");
		assert.equal(await reader.status.count(), 0);
		await reader.press("Run tests");
		await reader.sees("scores 1 of 1");
		await reader.tab("p.pep").click();
		await reader.sees(/^;my own$/, reader.source);
		for (const damaged of [
			link.slice(0, -3),
			`${link.slice(0, -20)}AAAA${link.slice(-16)}`,
			`${PAGE}#pep9=%`,
		]) {
			await (await student.secondTab(damaged)).sees(
				"The link was not opened. It is damaged",
			);
		}
	},
);

pageTest("version 1 opens as a link", async (student) => {
	await student.page.goto(
		PAGE + fixture("web/tests/released/link-1.txt").trim(),
	);
	await isReleasedFile(student);
});

pageTest("version 1 opens as an export", async (student) => {
	await student.choose(
		"pep9-files.json",
		fixture("web/tests/released/files-1.json"),
	);
	await isReleasedFile(student);
});

pageTest(
	"version 1 opens from storage, and a newer version is left alone",
	async (student) => {
		const stored = fixture("web/tests/released/files-1.json");
		const newer = stored.replace('"version":1', '"version":99');
		const items = {
			"pep9.file.echo.pep": stored,
			"pep9.file.later.pep": newer,
		};
		await student.page.evaluate(
			`Object.assign(localStorage, ${JSON.stringify(items)}); 0`,
		);
		await student.page.reload();
		await student.sees(
			"later.pep was left alone. It was made by a newer version",
		);
		await isReleasedFile(student);
		await student.choose("later.pep", ";mine");
		await student.tab("later-2.pep").waitFor();
		assert.equal(
			await student.page.evaluate("localStorage['pep9.file.later.pep']"),
			newer,
		);
	},
);
