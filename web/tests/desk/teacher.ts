// Does at the desk what a teacher does.
import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { PAGE, Student } from "../browser";
import { pageTest } from "../suite";
import { CLASS, command, type Folder } from "./class";

export class Teacher extends Student {
	get table(): Locator {
		return this.page.getByRole("table", { name: "Students" });
	}
	get alert(): Locator {
		return this.page.getByRole("alert");
	}

	region(name: string): Locator {
		return this.page.getByRole("region", { name, exact: true });
	}

	row(id: string): Locator {
		return this.table.getByRole("row").filter({ hasText: `(${id})` });
	}

	async enterDesk(): Promise<void> {
		await this.menu("File", "Grade a class");
	}

	async add(files: Folder): Promise<void> {
		const chooser = this.page.waitForEvent("filechooser");
		await this.press("Add files");
		const payloads = Object.entries(files).map(([name, contents]) => ({
			name,
			mimeType: "application/octet-stream",
			buffer: Buffer.from(contents),
		}));
		await (await chooser).setFiles(payloads);
	}

	async read(id: string): Promise<void> {
		await this.row(id).getByRole("button").click();
		await this.isReading(id);
	}

	async isReading(id: string): Promise<void> {
		await this.page.getByRole("heading", { name: `(${id})` }).waitFor();
	}

	/** Types each into the field that has the focus, and presses Enter. */
	async type(...entries: string[]): Promise<void> {
		for (const entry of entries) {
			await this.page.keyboard.type(entry);
			await this.page.keyboard.press("Enter");
		}
	}

	/** Gives the manual marks of one student, and goes back to the table. */
	async mark(id: string, style: string, comments: string): Promise<void> {
		await this.read(id);
		await this.field("Style").fill(style);
		await this.field("Comments").fill(comments);
		await this.page.keyboard.press("Escape");
	}

	async hasScore(id: string, score: string): Promise<void> {
		await this.row(id)
			.locator("b", { hasText: new RegExp(`^${score}$`) })
			.waitFor();
	}

	async fetch(button: string): Promise<Buffer> {
		const started = this.page.waitForEvent("download");
		await this.press(button);
		return Buffer.concat(
			await (await (await started).createReadStream()).toArray(),
		);
	}

	/** The command, given the page's sheet, must write that sheet again and the page's feedback. */
	async agreesWithCommand(files: Folder, words: string): Promise<void> {
		const sheet = await this.fetch("Sheet of marks");
		const written = command(
			{ ...files, "marks.csv": sheet },
			`${words} --marks marks.csv --csv again.csv --feedback feedback.zip`,
			["again.csv", "feedback.zip"],
		);
		assert.deepEqual([sheet, await this.fetch("Feedback")], written.files);
	}

	async inAnotherTab(): Promise<Teacher> {
		const other = new Teacher(await this.page.context().newPage());
		await other.page.goto(PAGE);
		await other.enterDesk();
		await other.table.waitFor();
		return other;
	}
}

type Options = Parameters<typeof pageTest>[2] & { files?: Folder };

/** It starts with a class graded: the made-up one, unless the options have other files. */
export function deskTest(
	name: string,
	work: (teacher: Teacher) => Promise<void>,
	{ files = CLASS, ...options }: Options = {},
): void {
	async function atTheDesk({ page }: Student): Promise<void> {
		const teacher = new Teacher(page);
		await teacher.enterDesk();
		await teacher.add(files);
		await teacher.table.waitFor();
		await work(teacher);
	}
	pageTest(name, atTheDesk, options);
}
