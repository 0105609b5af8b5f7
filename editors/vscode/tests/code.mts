// The packed extension, in code-server, with no `pep9` on the PATH.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import {
	existsSync,
	mkdirSync,
	mkdtempSync,
	readFileSync,
	rmSync,
	writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after, afterEach } from "node:test";
import { launchBrowser, ROOT, Student } from "../../../web/tests/browser";

const PREFERENCES = {
	"workbench.startupEditor": "none",
	"workbench.secondarySideBar.defaultVisibility": "hidden",
	"chat.disableAIFeatures": true,
	// It is on in code-server, and off in VS Code.
	"files.autoSave": "off",
	"terminal.integrated.gpuAcceleration": "off",
	"extensions.autoCheckUpdates": false,
	"extensions.ignoreRecommendations": true,
};

export const projectFile = (path: string): string =>
	readFileSync(new URL(path, ROOT), "utf8");

function writeWithFolders(path: string, text: string): void {
	mkdirSync(dirname(path), { recursive: true });
	writeFileSync(path, text);
}

function startServer(home: string, work: string): ChildProcess {
	const folders = (process.env.PATH ?? "").split(delimiter);
	// code-server needs the newer Node that is installed beside it.
	const own = folders.filter((it) => existsSync(join(it, "code-server")));
	const hasNoPep9 = (folder: string) => !existsSync(join(folder, "pep9"));
	const env = {
		...process.env,
		PATH: [...own, ...folders].filter(hasNoPep9).join(delimiter),
		HOME: home,
		XDG_CONFIG_HOME: home,
		EXTENSIONS_GALLERY: "{}",
	};

	const places = [
		`--user-data-dir=${join(home, "data")}`,
		`--extensions-dir=${join(home, "extensions")}`,
	];
	const packed = new URL("editors/vscode/dist/pep9.vsix", ROOT).pathname;
	execFileSync("code-server", [...places, "--install-extension", packed], {
		env,
	});

	const options = [
		"--auth=none",
		"--disable-telemetry",
		"--disable-update-check",
		"--disable-workspace-trust",
		"--bind-addr=127.0.0.1:0",
	];
	const detached = true;
	return spawn("code-server", [...places, ...options, work], { env, detached });
}

function addressOf(server: ChildProcess): Promise<string> {
	return new Promise((resolve, reject) => {
		server.on("exit", reject);
		server.stdout?.on("data", (text) => {
			const address = /listening on (http\S+)/.exec(String(text))?.[1];
			if (address) resolve(address);
		});
	});
}

/** A window of VS Code on a folder of its own. It closes when the file's tests are over. */
export class Code {
	private constructor(
		private readonly student: Student,
		readonly work: string,
	) {}

	static async on(files: Record<string, string>): Promise<Code> {
		const home = mkdtempSync(join(tmpdir(), "pep9-code-"));
		const work = join(home, "work");
		const preferences = join(home, "data/User/settings.json");
		writeWithFolders(preferences, JSON.stringify(PREFERENCES));
		writeWithFolders(join(work, ".vscode/settings.json"), "{}");
		for (const [name, text] of Object.entries(files))
			writeWithFolders(join(work, name), text);

		const server = startServer(home, work);
		// Hooks do not run if the window never opens, and the server must not outlive that.
		const stopServer = () =>
			process.kill(-(server.pid ?? Number.NaN), "SIGKILL");
		process.once("exit", stopServer);

		const address = await addressOf(server);
		const browser = await launchBrowser();
		after(async () => {
			await browser.close();
			process.off("exit", stopServer);
			stopServer();
			rmSync(home, { recursive: true, force: true, maxRetries: 5 });
		});

		const code = new Code(await Student.arrive(browser), work);
		afterEach(({ name }) => code.photograph(name));
		await code.visit(address);
		return code;
	}

	private async visit(address: string): Promise<void> {
		// Nothing but the server that was started here is to be reached. A service
		// worker answers for a webview's own files.
		const isOutside = ({ hostname }: URL) =>
			hostname !== "127.0.0.1" && !hostname.endsWith("vscode-cdn.net");
		await this.page.context().route(isOutside, (route) => route.abort());

		this.page.setDefaultTimeout(Number(process.env.PEP9_PATIENCE ?? 90_000));
		await this.page.goto(address);
		await this.page.getByRole("treeitem", { name: ".vscode" }).waitFor();
	}

	async photograph(name: string): Promise<void> {
		const folder = process.env.PEP9_SCREENSHOTS;
		const file = `${name.replace(/\W+/g, "-").slice(0, 40)}.png`;
		if (folder) await this.page.screenshot({ path: join(folder, file) });
	}

	get page() {
		return this.student.page;
	}

	/** The Stack and Heap view. */
	get picture() {
		return this.page
			.frameLocator("iframe.webview")
			.frameLocator("#active-frame");
	}

	read(name: string): string {
		return readFileSync(join(this.work, name), "utf8");
	}

	configure(settings: object): void {
		const path = join(this.work, ".vscode/settings.json");
		writeFileSync(path, JSON.stringify(settings));
	}

	sees(text: string | RegExp, selector = "body"): Promise<void> {
		return this.student.sees(text, this.page.locator(selector));
	}

	terminalShows(text: string | RegExp): Promise<void> {
		return this.sees(text, ".xterm-rows");
	}

	/** Waits until the program asks, and types a line. */
	async answer(line: string): Promise<void> {
		await this.page.locator(".xterm.focus").waitFor();
		await this.page.keyboard.type(`${line}\n`);
	}

	async pick(shown: string): Promise<void> {
		const rows = this.page.locator(".quick-input-list .monaco-list-row");
		await rows.filter({ hasText: shown }).first().click();
	}

	async quick(typed: string, shown: string): Promise<void> {
		await this.page.keyboard.press("F1");
		await this.page.locator(".quick-input-box input").fill(typed);
		await this.pick(shown);
	}

	/** Answers a box that asks for text. */
	async enter(prompt: string, text: string): Promise<void> {
		await this.sees(prompt, ".quick-input-message");
		const box = this.page.locator(".quick-input-box input");
		await box.fill(text);
		await box.press("Enter");
	}

	command(name: string): Promise<void> {
		return this.quick(`>${name}`, name);
	}

	async open(name: string, typed = name): Promise<void> {
		await this.quick(typed, name);
		await this.hasFocusOn(name);
	}

	hasFocusOn(name: string): Promise<void> {
		const editor = `.monaco-editor.focused[data-uri$="${name}"]`;
		return this.page.locator(editor).waitFor();
	}

	/** A button above the editor. */
	press(name: string): Promise<void> {
		const buttons = this.page.locator(".editor-actions");
		return buttons.getByRole("button", { name, exact: true }).click();
	}

	/** By the button, since a stop that arrives late takes the focus and so closes the palette. */
	async stopDebugging(): Promise<void> {
		const toolbar = this.page.locator(".debug-toolbar");
		await toolbar.getByRole("button", { name: /^Stop/ }).click();
		await toolbar.waitFor({ state: "hidden" });
	}
}
