import {
	commands,
	type Disposable,
	type QuickPickItem,
	QuickPickItemKind,
	window,
	workspace,
} from "vscode";
import { ask, machineOptions } from "./core";
import { mayWrite, nameOf } from "./files";
import type { Inputs } from "./input";
import { programFor, start } from "./launch";
import type { Testing } from "./testing";

async function write(
	part: "object" | "listing",
	ending: string,
): Promise<void> {
	const source = window.activeTextEditor?.document;
	if (!source || source.isUntitled)
		throw new Error("Save the program first, so that its output has a place.");

	const file = nameOf(source.uri);
	const settings = machineOptions();
	const built = await ask({ ask: "build", file, settings }, file, settings.os);

	const path = source.uri.path.replace(/(\.pep)?$/i, ending);
	const target = source.uri.with({ path });
	const bytes = Buffer.from(built[part]);
	if (!(await mayWrite({ target, bytes }))) return;
	await workspace.fs.writeFile(target, bytes);
	window.showInformationMessage(`Wrote ${workspace.asRelativePath(target)}.`);
}

async function openExample(): Promise<void> {
	const examples = await ask({ ask: "examples" });
	const chapters = [...new Set(examples.map(({ chapter }) => chapter))];
	const choices: (QuickPickItem & { text?: string; ending?: string })[] = [];
	for (const chapter of chapters.sort((one, other) => one - other)) {
		const kind = QuickPickItemKind.Separator;
		choices.push({ label: `Chapter ${chapter}`, kind });
		for (const it of examples.filter((it) => it.chapter === chapter))
			choices.push({ ...it, label: it.name, description: it.summary });
	}

	const chosen = await window.showQuickPick(choices);
	if (!chosen) return;

	const content = chosen.text;
	const language = chosen.ending === "pepcpu" ? "pep9-microcode" : "pep9";
	const opened = workspace.openTextDocument({ language, content });
	await window.showTextDocument(await opened);
}

export function registerCommands(
	inputs: Inputs,
	testing: Testing,
): Disposable[] {
	function runAgain(program: string): Promise<boolean> {
		const readyInput = inputs.same(program);
		if (!readyInput)
			throw new Error("No run of this program has been given input yet.");
		return start({ program, noDebug: true, readyInput });
	}

	const aboutAFile: Record<string, (file: string) => unknown> = {
		"pep9.run": (program) =>
			testing.isSpecification(program)
				? testing.runFor(program)
				: start({ program, noDebug: true }),
		"pep9.debug": (program) => start({ program, stopOnEntry: true }),
		"pep9.runAgain": runAgain,
		"pep9.prepareInput": (program) => inputs.prepare(program),
		"pep9.test": (file) => testing.runFor(file),
	};

	const { registerCommand } = commands;
	return [
		...Object.entries(aboutAFile).map(([name, run]) =>
			registerCommand(name, (given: unknown) => run(programFor(given))),
		),
		registerCommand("pep9.writeObject", () => write("object", ".pepo")),
		registerCommand("pep9.writeListing", () => write("listing", ".pepl")),
		registerCommand("pep9.openExample", openExample),
	];
}
