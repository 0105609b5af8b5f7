// The commands that carry a student through the course: bits, symbols, calls, and handing in.
import { commands, type Disposable, type Memento } from "vscode";
import { HandIn } from "./handIn";
import { keepRun } from "./keeping";
import { programFor, showError } from "./launch";
import { ConverterPanel } from "./panels/converter";
import { LatestRunPanel } from "./panels/latestRun";
import { TablePanel } from "./panels/tables";
import type { Runs } from "./runs";
import type { Testing } from "./testing";

export function registerCourse(
	runs: Runs,
	testing: Testing,
	memory: Memento,
): Disposable[] {
	const converter = new ConverterPanel();
	const symbols = new TablePanel("symbols");
	const binary = new TablePanel("binary");
	const latestRun = new LatestRunPanel(runs);
	const handIn = new HandIn(testing, memory);

	const all: Record<string, (given: unknown) => unknown> = {
		"pep9.converter": () => converter.open(),
		"pep9.symbols": (given) => symbols.open(programFor(given)),
		"pep9.binary": (given) => binary.open(programFor(given)),
		"pep9.calls": () => latestRun.open("Calls"),
		"pep9.statistics": () => latestRun.open("Statistics"),
		"pep9.machine": () => latestRun.open("Machine"),
		"pep9.keep": () => keepRun(runs.latest, testing),
		"pep9.handIn": (given) => handIn.start(programFor(given)),
	};
	return [
		converter.panel,
		symbols.watch(),
		binary.watch(),
		latestRun.watch(),
		...Object.entries(all).map(([name, run]) =>
			commands.registerCommand(name, async (given: unknown) => {
				try {
					await run(given);
				} catch (why) {
					showError(why instanceof Error ? why.message : String(why));
				}
			}),
		),
	];
}
