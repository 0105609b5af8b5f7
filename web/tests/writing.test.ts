import assert from "node:assert/strict";
import { lines, type Student } from "./browser";
import { fixture, pageTest } from "./suite";

pageTest(
	"an exercise from a blank file, with a mistake and its fix",
	async (student) => {
		await student.press("New file");
		await student.enter("Name", "twice");
		const typed = [
			"\tDECI\tnum,d",
			"\tLDWA\tnum,d",
			"\tASLA",
			"\tSTWA\tnun,d",
			"\tDECO\tnum,d",
			"\tSTOP",
			"num:\t.BLOCK\t2",
			"\t.END",
		];
		for (const line of typed) {
			for (const [at, part] of line.split("\t").entries()) {
				if (at > 0) await student.page.keyboard.press("Tab");
				await student.page.keyboard.type(part);
			}
			await student.page.keyboard.press("Enter");
		}
		await student.sees(
			"undefined symbol nun",
			student.page.getByRole("list", { name: "Problems" }),
		);
		await student.press("Run");
		await student.sees("cannot run until its errors are mended");
		await student.press("Write num", "Run");
		await student.answer("21");
		await student.sees("42", student.terminal);
		assert.match(
			await student.download("Download source"),
			/^ {9}DECI {4}num,d\n(.*\n){5}num: {5}\.BLOCK {2}2\n/,
		);
	},
);

pageTest(
	"hover, completion, definition, rename, comment and format",
	async (student) => {
		await student.open(
			"p.pep",
			lines("LDWA total,d / STOP / total: .WORD 7 ;the sum #2d / .END"),
		);
		await student.source.getByText("LDWA").hover();
		await student.sees("NZ", student.page.locator(".hover"));
		await student.goTo("total");
		await student.source.press("F12");
		await student.sees(".WORD", student.page.locator(".cm-activeLine"));
		await student.source.press("F2");
		await student.enter("New name", "muchTooLong");
		await student.page.getByRole("dialog").getByRole("alert").waitFor();
		await student.enter("New name", "sum");
		await student.sees("LDWA sum,d", student.source);
		await student.goTo("STOP");
		await student.page.keyboard.type("DECO su");
		await student.page.getByRole("option", { name: /^sum/ }).click();
		await student.page.keyboard.type(",d\n");
		await student.menu("Edit", "Format");
		await student.sees(/DECO {4}sum,d/, student.source);
		await student.goTo("DECO");
		await student.source.press("Control+/");
		assert.match(
			await student.download("Download source"),
			/\n *; *DECO {4}sum,d\n {9}STOP\n/,
		);
	},
);

pageTest(
	"files as people save them open, and others are refused with the cause",
	async (student) => {
		const text = lines('STRO m,d / STOP / m: .ASCII "café\\x00" / .END');
		const crlf = text.replaceAll("\n", "\r\n");
		await student.open("wide.pep", Buffer.from(`\ufeff${crlf}`, "utf16le"));
		await student.sees(
			"wide.pep was in UTF-16LE. Here and in a download it is UTF-8",
		);
		assert.equal(await student.download("Download source"), crlf);

		await student.open("old.pep", Buffer.from(crlf, "latin1"));
		await student.sees("old.pep was in windows-1252");
		await student.source.press("Control+Home");
		await student.page.keyboard.type(";new\n");
		await student.page.reload();
		assert.equal(await student.download("Download source"), `;new\r\n${crlf}`);

		const cr = text.replaceAll("\n", "\r");
		await student.open("mac.pep", cr);
		assert.equal(await student.download("Download source"), cr);
		await student.open("empty.pep", "");
		assert.equal(await student.download("Download source"), "");
		await student.choose(
			"essay.pep",
			Buffer.from("PK\x03\x04\0\0\0word/document.xml"),
		);
		await student.sees(/essay.pep was not opened.*zip/i);
		await student.choose("huge.pep", ";".repeat(2 << 20));
		await student.sees("larger than the limit of 1 MiB");
	},
);

pageTest(
	"object code and the listing download, and object code steps",
	async (student) => {
		await student.open(
			"p.pep",
			fixture("fixtures/conformance/assemble/branches.pep"),
		);
		assert.equal(
			await student.download("Download object code"),
			fixture("fixtures/conformance/assemble/branches.pepo"),
		);
		assert.equal(
			await student.download("Download listing"),
			fixture("fixtures/conformance/assemble/branches.pepl"),
		);
		await student.open("hi.pepo", "D0 00 48 F1 FC 16 00 zz\n");
		await student.sees("charOut,d", student.field("Disassembly"));
		await student.press("Step");
		await student.isAt("LDBA");
		await student.press("Step");
		await student.isAt("STBA");
		await student.press("Run");
		await student.sees("H", student.terminal);
	},
);

pageTest("help has the tables and the lessons", async (student) => {
	await student.press("Help");
	await student.field("Search").fill("D1");
	await student.sees(/LDBA.*1101 0aaa/, student.page.getByRole("row"));
	await student.field("Search").fill(".equate");
	await student.sees("Dot commands", student.page.getByRole("heading"));
	await student.field("Search").fill("zebra");
	await student.sees("Nothing matches");
	await student.tab("Mistakes").click();
	await student.press("writes-code");
	await student.sees("Mended", student.page.getByRole("article"));
});

pageTest(
	"a new file takes the keys while an old run waits, and keeps its place after a reload",
	async (student) => {
		await student.press("Run");
		await student.sees("Waiting for input", student.status);
		await student.press("New file");
		await student.enter("Name", "a");
		await student.page.keyboard.type("top: NOP0\nBR top\nend:STOP");
		await student.sees("this run is of hanoi.pep", student.status);
		await student.source.press("Control+Home");
		await student.sees(
			/Line 3.*has no .END/,
			student.page.getByRole("listitem"),
		);
		assert.equal(
			await student.download("Download source"),
			"top:     NOP0\n         BR top\nend:     STOP",
		);
		await student.page.reload();
		await student.sees(
			"hanoi.pepa.pep",
			student.page.getByRole("tablist", { name: "Files" }),
		);
	},
);

pageTest("after a whole word the arrows move the cursor", async (student) => {
	const { page } = student;
	await student.open("p.pep", lines("LDWA 2 / STOP / .END"));
	await student.goTo("LDWA");
	await page.keyboard.press("End");
	await page.keyboard.type(",");
	await page.getByRole("option", { name: /^sfx/ }).waitFor();

	await page.keyboard.type("s");
	await page.getByRole("listbox").waitFor({ state: "detached" });
	await page.keyboard.press("ArrowDown");
	await student.sees("STOP", page.locator(".cm-activeLine"));

	for (const key of ["ArrowUp", "End", "Control+Space"])
		await page.keyboard.press(key);
	await page.getByRole("option", { name: /^sfx/ }).waitFor();
});

/** Waits until a line is wholly above the lower edge of the editor. */
async function isUncovered({ page }: Student, selector: string) {
	await page.waitForFunction((selector) => {
		const line = document.querySelector(selector);
		const room = line?.closest(".cm-scroller")?.getBoundingClientRect();
		if (!line || !room) return false;
		return line.getBoundingClientRect().bottom <= room.bottom + 1;
	}, selector);
}

pageTest(
	"a pane that opens covers neither the cursor nor the line that the run is at",
	async (student) => {
		const { page } = student;
		await student.open("p.pep", `${"NOTA\n".repeat(60)}STOP\n.END\n`);
		await student.goTo("STOP");
		await page.keyboard.type("LDWA ");
		await page.getByRole("list", { name: "Problems" }).waitFor();
		await isUncovered(student, ".cm-activeLine");

		await page.keyboard.type("1,i\n");
		await student.press("Run");
		await student.isAt("STOP");
		await student.press("Calls");
		await page.getByRole("region", { name: "Tree of calls" }).waitFor();
		await isUncovered(student, ".present");
	},
);

pageTest(
	"lines that are inserted at once leave the rest of a long file as it was",
	async (student) => {
		const text = `${"NOTA\n".repeat(300)}STOP\n.END\n`;
		await student.open("p.pep", text);
		await student.source.press("Control+End");
		await student.sees(".END", student.source);
		await student.page.keyboard.insertText("\n;one\n;two\n");
		const saved = await student.download("Download source");
		assert.equal(saved, `${text}\n;one\n;two\n`);

		await student.source.press("Control+a");
		await student.page.keyboard.insertText("STOP\n.END\n");
		assert.equal(await student.download("Download source"), "STOP\n.END\n");
	},
);
