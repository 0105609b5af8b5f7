// Above each Unit test and above the instruction that microcode names: how it goes, and a link that debugs it.
import {
	CodeLens,
	type CodeLensProvider,
	EventEmitter,
	Range,
	type TextDocument,
} from "vscode";
import { nameOf } from "../files";
import type { Launch } from "../launch";
import type { Answers } from "./answers";

export const DEBUG_FROM = "pep9.debugMicrocodeFrom";

/** `line` counts from 1. One with no launch is only words. */
function lens(line: number, title: string, launch?: Launch): CodeLens {
	const command = launch ? DEBUG_FROM : "";
	return new CodeLens(new Range(line - 1, 0, line - 1, 0), {
		title,
		command,
		arguments: [launch],
	});
}

export class Lenses implements CodeLensProvider {
	readonly changed = new EventEmitter<void>();
	readonly onDidChangeCodeLenses = this.changed.event;

	constructor(private readonly answers: Answers) {}

	async provideCodeLenses(document: TextDocument): Promise<CodeLens[]> {
		const { runs, comparison } = await this.answers.report(document);
		const launch = { program: nameOf(document.uri), stopOnEntry: true };
		const lenses: CodeLens[] = [];

		if (comparison?.counterexample) {
			const counterexample = { ...launch, counterexample: true };
			lenses.push(
				lens(comparison.line, "Debug the counterexample", counterexample),
			);
		}
		if (comparison) lenses.push(lens(comparison.line, comparison.summary));

		for (const { number, line, passed } of runs) {
			if (line === null || passed === null) continue;
			lenses.push(
				lens(line, `Debug test ${number}`, { ...launch, test: number }),
				lens(line, passed ? "it passes" : "it fails"),
			);
		}
		return lenses;
	}
}
