// What the page has for each part of the course: bits, frames, calls and the heap.
import assert from "node:assert/strict";
import { lines, type Student } from "./browser";
import { pageTest } from "./suite";

/** `ways(n)` is 1 below 2, and else the sum of the two before it. */
const WAYS = lines(
	"main: SUBSP 4,i / DECI 0,s / BRLT bad / CALL ways / DECO 2,s / ADDSP 4,i / STOP / bad: STOP / " +
		"ways: LDWA 2,s / CPWA 2,i / BRGE more / LDWA 1,i / STWA 4,s / RET / " +
		"more: SUBA 1,i / SUBSP 4,i / STWA 0,s / CALL ways / LDWA 2,s / STWA 8,s / " +
		"LDWA 6,s / SUBA 2,i / STWA 0,s / CALL ways / LDWA 2,s / ADDA 8,s / STWA 8,s / " +
		"ADDSP 4,i / RET / .END",
);

const treeOf = ({ page }: Student) =>
	page.getByRole("region", { name: "Tree of calls" });

async function runWays(student: Student, answer: string) {
	await student.open("ways.pep", WAYS);
	await student.press("Run");
	await student.answer(answer);
	await student.sees("Finished", student.status);
}

pageTest("the strip for a first visit goes for good", async (student) => {
	const { page } = student;
	const strip = page.getByRole("region", { name: "Ways to begin" });
	const examples = page.getByRole("combobox", { name: "Examples by chapter" });

	await examples.selectOption("recursion");
	await student.tab("recursion.pep").waitFor();
	await student.menu("File", "Delete");
	await page.reload();
	await student.tab("hanoi.pep").waitFor();
	assert.equal(await strip.count(), 0);
});

pageTest(
	"what follows from unfinished work waits until the cursor has left it",
	async (student) => {
		const { page } = student;
		await student.open(
			"p.pep",
			lines("CALL f / STOP / f: DECO 1,i / RET / .END"),
		);
		await student.goTo("RET");
		await page.keyboard.insertText("SUBSP 2,i\nLDWA 'a',d\nDECO 0,i\n");

		await student.sees("not a variable");
		assert.equal(await page.getByText("ADDSP 2,i").count(), 0);
		await page.keyboard.press("ArrowUp");
		await student.sees("ADDSP 2,i");
	},
);

pageTest(
	"a program that is typed from the top is not told of its missing end",
	async (student) => {
		const { page } = student;
		await student.press("New file");
		await student.enter("Name", "new.pep");
		await student.tab("new.pep").waitFor();
		await student.source.pressSequentially("STRO later,d\nLDWA 1\nSTOP");

		await student.sees("needs an addressing mode");
		assert.equal(await page.getByText(/no \.END|undefined symbol/).count(), 0);

		// A run needs the whole program, so it says all that is missing.
		await page.keyboard.press("F5");
		await student.sees("undefined symbol", page.locator(".problems"));
		await student.sees("has no .END", page.locator(".problems"));
	},
);

pageTest("the converter adds bytes and decodes bits", async (student) => {
	const { page } = student;
	const group = (name: string) => page.getByRole("group", { name });
	const field = (name: string, form: string) =>
		group(name).getByLabel(form, { exact: true });
	await student.press("Help");
	await student.tab("Bits").click();

	await field("First", "Signed").fill("100");
	await field("Second", "Characters").fill("d");
	await student.sees("C8 in hex, 200 unsigned and -56 signed");
	await student.sees("V = 1");
	assert.equal(await field("First", "Binary").inputValue(), "0110 0100");

	await field("Second", "Unsigned").fill("256");
	await student.sees("from 0 to 255", group("Second"));
	await page.getByText("V = 1").waitFor({ state: "detached" });

	await field("One instruction", "Binary").fill("11111100 00000000 00000110");
	await student.sees("stack-relative deferred");
	const assembly = field("One instruction", "Assembly");
	assert.equal(await assembly.inputValue(), "STBX 6,sf");
});

pageTest(
	"object code is shown in binary, and warned of where the official loader differs",
	async (student) => {
		await student.open("p.pepo", "380007 00 zz\n");
		await student.sees("the official loader needs one space");

		await student.menu("Edit", "Object code in binary");
		await student.sees("0000  0011 1000  0000 0000  0000 0111");
	},
);

pageTest("the symbol table leads to each use", async (student) => {
	await student.open("ways.pep", WAYS);
	await student.menu("Edit", "Symbol table");
	const row = student.page.getByRole("row", { name: /^ways 0014 routine/ });
	await row.getByRole("button", { name: "24" }).click();

	await student.sees("CALL ways", student.page.locator(".cm-activeLine"));
});

pageTest(
	"the tree of calls has arguments and results, and leads to each moment",
	async (student) => {
		const tree = treeOf(student);
		await runWays(student, "3");
		await student.press("Calls");
		await student.sees(
			"ways(3)→ 3ways(2)→ 2ways(1)→ 1ways(0)→ 1ways(1)→ 1",
			tree,
		);

		await student.press("ways(0)");
		await student.sees("ways(0)", tree.locator("[aria-current]"));
		const frames = student.page.locator(".picture legend");
		await student.sees("ways(0)", frames);
		const titles = ["ways(0)", "ways(2)", "ways(3)", "main"];
		assert.deepEqual(await frames.allTextContents(), titles);
		assert.equal(await student.button("ways(3) gives 3").count(), 0);

		await student.press(/^A: /);
		await student.enter("Value", "9");
		await student.sees("set by hand", tree);
	},
);

pageTest("a tree fits its pane, which can be resized", async (student) => {
	const tree = treeOf(student);
	await runWays(student, "6");
	await student.press("Calls");
	await student.button("ways(6) gives 13").waitFor();
	const overflow = (pane: Element) =>
		pane.scrollWidth - pane.clientWidth + pane.scrollHeight - pane.clientHeight;
	assert.equal(await tree.evaluate(overflow), 0);

	const height = () => tree.evaluate((pane) => pane.clientHeight);
	const before = await height();
	const divider = student.page.getByRole("separator", {
		name: "Resize the tree",
	});
	await divider.press("ArrowUp");
	assert.ok((await height()) > before);
});

pageTest(
	"a large tree is folded, and opens a part at a time",
	async (student) => {
		const tree = treeOf(student);
		await runWays(student, "16");
		await student.press("Calls");
		await student.button("ways(16) gives 1597").waitFor();

		await student.press(/more calls$/);
		await student.button("↑ The calls around these").waitFor();
		assert.equal(await student.button("ways(16)").count(), 0);

		// Another run starts from the root again.
		await student.press("Run");
		await student.answer("1");
		await student.sees(/^mainways\(1\)→ 1$/, tree);
	},
);

pageTest(
	"statistics count each line, and leave the gutter with an edit",
	async (student) => {
		const counts = student.page.locator(".cm-gutter.counts");
		await runWays(student, "3");
		await student.tab("Statistics").click();

		await student.sees("1 line never ran.");
		await student.page.getByRole("row", { name: /^CALL 5 / }).waitFor();
		await student.sees(/^(1×){7}never5×/, counts);

		await student.source.press("Control+Home");
		await student.page.keyboard.insertText("\n");
		await counts.getByText("never").waitFor({ state: "detached" });
	},
);

const MALLOC =
	"malloc: LDWX top,d / ADDA top,d / STWA top,d / RET / top: .ADDRSS heap / heap: .BLOCK 1 / .END";
const FIELDS =
	"key: .EQUATE 0 ;#2d / left: .EQUATE 2 ;#2h / right: .EQUATE 4 ;#2h";

/** Makes a node at each of `heap`, `heap + 6` and so on. A link is the index of a node. */
function withNodes(nodes: [key: number, left?: number, right?: number][]) {
	const link = (to: number | undefined, field: string) =>
		to === undefined
			? `LDWA 0,i / STWA ${field},x`
			: `LDWA heap,i / ADDA ${6 * to},i / STWA ${field},x`;
	const made = nodes.map(
		([key, left, right]) =>
			`LDWA 6,i / CALL malloc ;#key #left #right / LDWA ${key},i / STWA key,x / ` +
			`${link(left, "left")} / ${link(right, "right")}`,
	);
	return lines([...made, "STOP", FIELDS, MALLOC].join(" / "));
}

pageTest(
	"a list and a tree on the heap are laid out as such",
	async (student) => {
		const shapes = {
			"A list": [withNodes([[30], [10, 2], [20, 0]]), /10.*20.*30.*∅$/],
			"A tree": [
				withNodes([[5, 2, 1], [8], [3, undefined, 3], [4]]),
				/5.*3∅.*4.*8$/,
			],
		} as const;

		for (const [name, [program, order]] of Object.entries(shapes)) {
			await student.open(`${name}.pep`, program);
			await student.press("Run");
			const figure = student.page.getByRole("figure", {
				name: `${name} on the heap`,
			});
			await student.sees(order, figure);
		}
	},
);

pageTest(
	"the warning about storage does not part the tree from the source",
	async (student) => {
		await runWays(student, "3");
		await student.press("Calls");
		const strip = student.page.getByRole("complementary", { name: "Storage" });
		const warning = await strip.boundingBox();
		const tree = await treeOf(student).boundingBox();
		assert.ok(warning && tree && warning.y > tree.y);
	},
);
