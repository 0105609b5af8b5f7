// Does in the page what a user does, through WebDriver.
import { By, Key, until, type WebDriver } from "selenium-webdriver";

const PATIENCE_MS = Number(process.env.PEP9_PATIENCE ?? 30_000);

export const SOURCE = "[aria-label=Source][role=textbox]";

export class Visitor {
	constructor(readonly browser: WebDriver) {}

	waitFor<T>(what: string, isThere: () => T | Promise<T>): Promise<T> {
		return this.browser.wait(isThere, PATIENCE_MS, what);
	}

	find(selector: string) {
		const located = until.elementLocated(By.css(selector));
		return this.browser.wait(located, PATIENCE_MS);
	}

	async sees(text: string, selector = ".app, .desk"): Promise<void> {
		const hasText = (text: string, selector: string) =>
			[...document.querySelectorAll<HTMLElement>(selector)].some(
				(it) => it.checkVisibility() && it.textContent.includes(text),
			);
		await this.waitFor(`"${text}" in ${selector}`, () =>
			this.browser.executeScript(hasText, text, selector),
		);
	}

	/** Each is the start of a button's text. */
	async press(...names: string[]): Promise<void> {
		for (const name of names) {
			const path = `//button[starts-with(normalize-space(), "${name}")]`;
			const button = await this.waitFor(`the button ${name}`, async () => {
				for (const found of await this.browser.findElements(By.xpath(path)))
					if (await found.isDisplayed()) return found;
				return undefined;
			});
			await button?.click();
		}
	}

	async enter(selector: string, text: string): Promise<void> {
		await (await this.find(selector)).sendKeys(text, Key.ENTER);
	}

	async typeAtStart(text: string): Promise<void> {
		await (await this.find(`${SOURCE} .cm-line`)).click();
		const keys = this.browser.actions().sendKeys(Key.HOME).sendKeys(text);
		await keys.perform();
	}

	async answer(...answers: string[]): Promise<void> {
		for (const answer of answers) {
			await this.sees("Waiting for input", "[aria-label=Status]");
			await this.enter('[aria-label="Program input"]', answer);
		}
	}

	/** Drops files on the page, as from a folder. */
	async drop(files: Record<string, string | Buffer>): Promise<void> {
		const dropAll = (files: { name: string; bytes: number[] }[]) => {
			const dataTransfer = new DataTransfer();
			for (const { name, bytes } of files)
				dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
			document.body.dispatchEvent(
				new DragEvent("drop", { dataTransfer, bubbles: true }),
			);
		};
		const plain = Object.entries(files).map(([name, contents]) => ({
			name,
			bytes: [...Buffer.from(contents)],
		}));
		await this.browser.executeScript(dropAll, plain);
	}

	async reload(): Promise<void> {
		await this.browser.navigate().refresh();
	}
}
