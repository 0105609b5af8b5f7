// No work is lost or misplaced, between files, tabs and fields.
import assert from "node:assert/strict";
import { lines } from "./browser";
import { pageTest } from "./suite";

function exportOf(files: Record<string, string>): string {
	const settings = { os: "", traps: [], defines: [], quirks: false };
	const rest = { input: "", inputEnds: false, checks: true, settings };
	return JSON.stringify({
		format: "pep9-files",
		version: 1,
		files: Object.entries(files).map(([name, text]) => ({
			name,
			text,
			...rest,
		})),
	});
}

pageTest(
	"undo goes to the editor, from a menu, a button or a key",
	async (student) => {
		const prepared = student.field("Prepared input");
		await student.open("p.pep", "STOP");
		await prepared.pressSequentially("3 1 3");

		await student.menu("Edit", "Toggle comment");
		await student.sees(/^; ?STOP$/, student.source);
		await student.page.keyboard.press("Control+z");
		await student.sees(/^STOP$/, student.source);

		await student.menu("Edit", "Redo");
		await student.sees(/^; ?STOP$/, student.source);
		await student.menu("Edit", "Undo");
		await student.sees(/^STOP$/, student.source);

		await student.button("Run").focus();
		await student.page.keyboard.press("Control+Shift+z");
		await student.sees(/^; ?STOP$/, student.source);
		assert.equal(await prepared.inputValue(), "3 1 3");
	},
);

pageTest(
	"another tab follows a rename, with its undo history",
	async (student) => {
		await student.open("a.pep", ";a");
		const other = await student.secondTab();
		await other.source.focus();
		await other.page.keyboard.insertText(";one");
		await student.sees(";one;a", student.source);

		await student.rename("b");
		await other.page
			.getByRole("tab", { name: "b.pep", selected: true })
			.waitFor();
		await other.source.press("Control+z");
		await other.source.pressSequentially(";two");

		await student.sees(/^;two;a$/, student.source);
		assert.deepEqual(await other.fileNames(), ["hanoi.pep", "b.pep"]);
	},
);

pageTest(
	"undo takes back this tab's line, and leaves another tab's whole",
	async (student) => {
		await student.open("p.pep", "STOP");
		await student.source.press("Control+Home");
		await student.page.keyboard.insertText(";ours 1\n");

		const other = await student.secondTab();
		await other.source.press("Control+Home");
		await other.page.keyboard.insertText(";ours not\n");
		await student.sees(";ours not", student.source);

		await student.source.press("Control+z");
		assert.equal(await student.download("Download source"), ";ours not\nSTOP");
	},
);

pageTest(
	"a file that another tab deletes can be brought back here",
	async (student) => {
		await student.open("a.pep", ";a");
		const other = await student.secondTab();
		await other.menu("File", "Delete");

		await student.sees("a.pep was deleted in another tab");
		await student.press("Undo");
		await other.tab("a.pep").click();
		await other.sees(";a", other.source);
	},
);

pageTest("files with the same text all keep their names", async (student) => {
	await student.choose(
		"all.json",
		exportOf({ "a-2.pep": ";a", "a.pep": ";a" }),
	);
	await student.tab("a.pep").click();
	await student.menu("File", "Delete");
	await student.press("Undo");
	await student.tab("a.pep").waitFor();

	assert.deepEqual(await student.fileNames(), [
		"hanoi.pep",
		"a-2.pep",
		"a.pep",
	]);
});

pageTest("each of two deletes of one name can be undone", async (student) => {
	for (const text of [";first", ";second"]) {
		await student.press("New file", "Create");
		await student.page.keyboard.type(text);
		await student.menu("File", "Delete");
	}

	await student.press("Undo");
	await student.sees(";first", student.source);
	await student.press("Undo");
	await student.sees(";second", student.source);
	assert.deepEqual(await student.fileNames(), [
		"hanoi.pep",
		"untitled.pep",
		"untitled-2.pep",
	]);
});

pageTest("find and replace take a backslash as it is", async (student) => {
	await student.open("p.pep", lines('.ASCII "a\\n" / .END'));
	await student.menu("Edit", "Find and replace");
	await student.field("Find").pressSequentially("\\n");
	await student.field("Replace").pressSequentially("\\t\\n");
	await student.press("replace all");

	assert.equal(
		await student.download("Download source"),
		lines('.ASCII "a\\t\\n" / .END'),
	);
});

pageTest("End input first sends what was typed", async (student) => {
	await student.open(
		"p.pep",
		lines(
			"DECI n,d / LDWA n,d / ASLA / STWA n,d / DECO n,d / STOP / n: .BLOCK 2 / .END",
		),
	);
	await student.press("Run");
	await student.field("Program input").fill("21");
	await student.press("End input");
	await student.sees(/^21\s*42$/, student.terminal);
});

const persistence = (isGranted: boolean) => ({
	before: `navigator.storage.persist = async () => { window.wasAsked = true; return ${isGranted}; }`,
});

pageTest(
	"where storage may be cleared, the page says so once and offers the export",
	async (student) => {
		const warning = student.page.getByRole("complementary", {
			name: "Storage",
		});
		await student.source.pressSequentially(";mine");
		await student.sees("may clear your files", warning);
		const download = student.page.waitForEvent("download");
		await student.press("Export all files");
		assert.equal((await download).suggestedFilename(), "pep9-files.json");

		await student.page.reload();
		await student.source.pressSequentially(";more");
		await student.page.waitForFunction(() => Reflect.get(window, "wasAsked"));
		assert.equal(await warning.count(), 0);
	},
	persistence(false),
);

pageTest(
	"where storage is kept, nothing is said",
	async (student) => {
		await student.source.pressSequentially(";mine");
		await student.page.waitForFunction(() => Reflect.get(window, "wasAsked"));
		assert.equal(await student.page.getByText("may clear").count(), 0);
	},
	persistence(true),
);
