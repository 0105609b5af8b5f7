import assert from "node:assert/strict";
import axe from "axe-core";
import { LAPTOP, lines, PHONE, type Student } from "./browser";
import { pageTest } from "./suite";

async function audit({ page }: Student, state: string) {
	await page.evaluate(axe.source);
	const { violations } = (await page.evaluate("axe.run()")) as axe.AxeResults;
	const serious = violations.filter(
		({ impact }) => impact === "serious" || impact === "critical",
	);
	assert.deepEqual(
		serious.map(
			({ id, nodes }) =>
				`${state}: ${id} ${nodes.map(({ target }) => target).slice(0, 4)}`,
		),
		[],
	);
	assert.ok(
		await page.evaluate("document.documentElement.scrollWidth <= innerWidth"),
		`${state} is too wide`,
	);
}

for (const colorScheme of ["light", "dark"] as const) {
	pageTest(
		`axe finds nothing serious in the ${colorScheme} theme`,
		async (student) => {
			await student.page.locator(".token-keyword").first().waitFor();
			await audit(student, "first sight");
			await student.open(
				"p.pep",
				lines("CALL f / STOP / f: SUBSP 2,i / RET / .END"),
			);
			await student.press("Run");
			await student.sees("mistake", student.status);
			for (const tab of ["Stack and heap", "Memory", "Console"]) {
				await student.tab(tab).click();
				await audit(student, tab);
			}
			for (const button of ["Help", "Settings"]) {
				await student.press(button);
				await audit(student, button);
			}

			await student.page.reload();
			await student.example("stbx");
			await student.sees("Cycle 1");
			await audit(student, "microcode");
		},
		{ colorScheme },
	);
}

for (const viewport of [
	PHONE,
	{ width: LAPTOP.width / 2, height: LAPTOP.height / 2 },
]) {
	pageTest(
		`at ${viewport.width} pixels the columns are tabs`,
		async (student) => {
			await student.press("Run");
			await student.answer("2");
			assert.equal(await student.source.isVisible(), false);
			await audit(student, "terminal");
			await student.press("Pause");
			await student.tab("Machine").click();
			await student.button(/^SP: /).waitFor();
			await audit(student, "machine");

			await student.example("addsp");
			await student.press("Debug test 2");
			await student.page.getByRole("img", { name: /datapath/ }).waitFor();
			await audit(student, "datapath");
		},
		{ viewport },
	);
}

pageTest(
	"the keyboard leaves the editor and resizes a pane, and discs do not slide if motion is unwanted",
	async ({ page, source }) => {
		const width = async () =>
			(await page.getByRole("log").boundingBox())?.width ?? 0;
		const before = await width();
		await source.focus();
		for (const key of ["Escape", "Tab", "ArrowLeft"])
			await page.keyboard.press(key);
		assert.ok((await width()) > before + 20);
		assert.equal(
			await page.evaluate(
				"getComputedStyle(document.querySelector('.disc')).transitionDuration",
			),
			"0s",
		);
	},
	{ reducedMotion: "reduce" },
);
