// Opens the built page in Chromium, and does what a student does.
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import {
	type BrowserContextOptions,
	chromium,
	type Locator,
	type Page,
} from "playwright-core";

export const ROOT = new URL("../../", import.meta.url);
export const PAGE = pathToFileURL(
	process.env.PEP9_PAGE ?? new URL("web/dist/pep9.html", ROOT).pathname,
).href;
export const LAPTOP = { width: 1366, height: 768 };
export const PHONE = { width: 390, height: 780 };

export const launchBrowser = () =>
	chromium.launch({
		executablePath: execFileSync("sh", ["-c", "command -v chromium"])
			.toString()
			.trim(),
		args: [
			"--disable-gpu",
			"--disable-quic",
			"--disable-background-networking",
			"--disable-component-update",
		],
	});

/** One line of source for each part between slashes. */
export const lines = (text: string) => `${text.split(" / ").join("\n")}\n`;

export class Student {
	constructor(readonly page: Page) {}

	static async arrive(
		browser: Awaited<ReturnType<typeof launchBrowser>>,
		options: BrowserContextOptions = {},
	) {
		const context = await browser.newContext({ viewport: LAPTOP, ...options });
		context.setDefaultTimeout(Number(process.env.PEP9_PATIENCE ?? 30_000));
		return new Student(await context.newPage());
	}

	get source() {
		return this.page.getByRole("textbox", { name: "Source" });
	}
	get terminal() {
		return this.page.getByRole("log", { name: "Terminal" });
	}
	get status() {
		return this.page.getByRole("status", { name: "Status" });
	}

	get console() {
		return this.page.getByRole("log", { name: "Console" });
	}
	get timeline() {
		return this.page.getByRole("slider", { name: "Timeline" });
	}

	fileNames() {
		const tabs = this.page.getByRole("tablist", { name: "Files" });
		return tabs.getByRole("tab").allTextContents();
	}

	/** Another tab of the same browser. */
	async secondTab(url = PAGE) {
		const other = new Student(await this.page.context().newPage());
		await other.page.goto(url);
		return other;
	}

	async rename(name: string) {
		await this.menu("File", "Rename file");
		await this.enter("Name", name);
	}

	/** The link in the Share dialog, which must be open. */
	async link() {
		await this.page.waitForFunction(
			() =>
				document.querySelector<HTMLInputElement>("dialog input[readonly]")
					?.value,
		);
		return this.field("Link").inputValue();
	}

	button(name: string | RegExp) {
		return this.page.getByRole("button", { name, exact: true });
	}
	tab(name: string) {
		return this.page.getByRole("tab", { name, exact: true });
	}
	field(name: string) {
		return this.page.getByRole("textbox", { name, exact: true });
	}

	async press(...names: (string | RegExp)[]) {
		for (const name of names) await this.button(name).first().click();
	}

	async menu(menu: string, item: string) {
		await this.press(menu);
		await this.page.getByRole("menuitem", { name: item }).click();
	}

	async enter(field: string, text: string) {
		await this.field(field).fill(text);
		await this.field(field).press("Enter");
	}

	async sees(
		text: string | RegExp,
		where: Locator = this.page.locator("body"),
	) {
		await where.filter({ hasText: text }).first().waitFor();
	}

	async choose(name: string, contents: string | Buffer) {
		const chooser = this.page.waitForEvent("filechooser");
		await this.menu("File", "Open or import");
		await (await chooser).setFiles({
			name,
			mimeType: "text/plain",
			buffer: Buffer.from(contents),
		});
	}

	async open(name: string, contents: string | Buffer) {
		await this.choose(name, contents);
		await this.page.getByRole("tab", { name, selected: true }).waitFor();
	}

	async example(name: string) {
		await this.press("New file", new RegExp(`^${name} `));
	}

	async answer(...answers: string[]) {
		for (const answer of answers) {
			await this.sees("Waiting for input", this.status);
			await this.enter("Program input", answer);
		}
	}

	/** Puts the cursor at the start of the first line that has `text`. */
	async goTo(text: string) {
		await this.source.press("Control+Home");
		await this.source.press("Control+f");
		await this.page.keyboard.insertText(text);
		for (const key of ["End", "Enter", "Escape", "ArrowLeft"])
			await this.page.keyboard.press(key);
	}

	async breakAt(text: string) {
		await this.goTo(text);
		await this.source.press("F9");
	}

	async isAt(text: string) {
		await this.sees(text, this.page.locator(".present"));
	}

	async download(item: string) {
		const started = this.page.waitForEvent("download");
		await this.menu("File", item);
		const chunks = await (await (await started).createReadStream()).toArray();
		return Buffer.concat(chunks).toString();
	}
}
