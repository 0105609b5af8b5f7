// The report of a program and its tests, and the zip, written beside the program.
import { basename } from "node:path";
import {
	env,
	type Memento,
	ProgressLocation,
	UIKind,
	type Uri,
	ViewColumn,
	type WebviewPanel,
	window,
	workspace,
} from "vscode";
import type { HandedIn } from "../../../web/generated/HandedIn";
import { ask, machineOptions } from "./core";
import { mayWrite, save, uriOf } from "./files";
import { showNews } from "./launch";
import { withEnding } from "./paths";
import { pickSpecification } from "./specification";
import { askSuite } from "./suite";
import type { Testing } from "./testing";

const AUTHOR = "author";

async function make(
	file: string,
	spec: string,
	author: string,
): Promise<HandedIn> {
	const suite = await askSuite({ spec, program: file, run: false });
	const settings = machineOptions();
	const needed = [file, ...(suite?.files ?? [])];
	return ask({ ask: "handIn", spec, file, settings, author }, ...needed);
}

/** A panel cannot print, so that is left to a browser. */
async function offerToPrint(news: string, report: Uri): Promise<void> {
	const isOnThisComputer = env.uiKind === UIKind.Desktop && !env.remoteName;
	if (!isOnThisComputer) {
		showNews(`${news} To print the report, download it from the Explorer.`);
		return;
	}

	const isWanted = await showNews(news, "Open in a Browser to Print");
	if (isWanted) await env.openExternal(report);
}

export class HandIn {
	private preview: WebviewPanel | undefined;

	constructor(
		private readonly testing: Testing,
		private readonly memory: Memento,
	) {}

	async start(program: string): Promise<void> {
		if (uriOf(program).scheme === "untitled")
			throw new Error(
				"Save the program first, so that its report has a place.",
			);

		const own = await this.testing.specificationsOf(program);
		if (own.length === 0)
			throw new Error(
				`The report shows the results of testing, and ${basename(program)} has no tests yet. Run it, and then choose Pep/9: Keep the Run as a Test.`,
			);

		const specification = await pickSpecification(own);
		const author = specification && (await this.askName());
		if (!specification || author === undefined) return;

		await save(program);
		const handedIn = await window.withProgress(
			{ location: ProgressLocation.Window, title: "Running the tests" },
			() => make(program, specification, author),
		);
		await this.deliver(program, handedIn);
	}

	private async askName(): Promise<string | undefined> {
		const name = await window.showInputBox({
			prompt: "Your name, for the report",
			value: this.memory.get(AUTHOR, ""),
		});
		if (name !== undefined) await this.memory.update(AUTHOR, name);
		return name;
	}

	private async deliver(program: string, handedIn: HandedIn): Promise<void> {
		const report = {
			target: uriOf(withEnding(program, "-report.html")),
			bytes: Buffer.from(handedIn.report),
		};
		const zip = {
			target: uriOf(withEnding(program, ".zip")),
			bytes: Buffer.from(handedIn.zip, "base64"),
		};
		if (!(await mayWrite(report, zip))) return;
		for (const { target, bytes } of [report, zip])
			await workspace.fs.writeFile(target, bytes);

		const [reportName, zipName] = [report, zip].map(({ target }) =>
			basename(target.fsPath),
		);
		this.preview?.dispose();
		this.preview = window.createWebviewPanel(
			"pep9.report",
			`Report of ${basename(program)}`,
			{ viewColumn: ViewColumn.Beside, preserveFocus: true },
		);
		this.preview.webview.html = handedIn.report;

		const news = `${handedIn.summary}. Wrote ${reportName} and ${zipName}.`;
		await offerToPrint(news, report.target);
	}
}
