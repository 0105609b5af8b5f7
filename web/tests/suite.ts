import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import type { BrowserContextOptions } from "playwright-core";
import { launchBrowser, PAGE, ROOT, Student } from "./browser";

const browser = launchBrowser();
after(async () => (await browser).close());

export const fixture = (path: string) =>
	readFileSync(new URL(path, ROOT), "utf8");

interface Options extends BrowserContextOptions {
	/** A script that runs before the page's own. */
	before?: string;
	timeout?: number;
}

/** Every test also fails on an uncaught error, or on a request that leaves the page. */
export function pageTest(
	name: string,
	work: (student: Student) => Promise<void>,
	options: Options = {},
) {
	test(name, { timeout: options.timeout ?? 240_000 }, async () => {
		const student = await Student.arrive(await browser, options);
		const faults: string[] = [];
		const context = student.page.context();
		context.on("weberror", (error) => faults.push(String(error.error())));
		context.on("request", (request) => {
			if (!/^(file|blob|data):/.test(request.url())) faults.push(request.url());
		});

		try {
			if (options.before) await student.page.addInitScript(options.before);
			await student.page.goto(PAGE);
			await work(student);
			assert.deepEqual(faults, []);
		} finally {
			await context.close();
		}
	});
}
