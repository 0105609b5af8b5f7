// What the core says about open microcode. It is asked at each key, so one core is kept for it.
import { type TextDocument, workspace } from "vscode";
import type { MicroCase } from "../../../../web/generated/MicroCase";
import type { MicroMoment } from "../../../../web/generated/MicroMoment";
import type { MicroReport } from "../../../../web/generated/MicroReport";
import { Connection } from "../../../../web/src/core/connection";
import { Core, machineOptions } from "../core";
import { nameOf } from "../files";

export const MICROCODE = "pep9-microcode";

/** The width of the bus, for a file whose signals fit both. */
export const usualBus = (): number =>
	workspace.getConfiguration("pep9").get("bus", 1);

export function isMicrocode(name: string): boolean {
	const open = workspace.textDocuments.find(({ uri }) => nameOf(uri) === name);
	return open?.languageId === MICROCODE || /\.pepcpu$/i.test(name);
}

export class Answers {
	private connection: Connection | undefined;
	/** The last report, and all that it depends on. */
	private reported: { key: string; report: Promise<MicroReport> } | undefined;

	report(document: TextDocument): Promise<MicroReport> {
		const question = {
			ask: "microcode" as const,
			text: document.getText(),
			bus: usualBus() === 2 ? ("twoByte" as const) : ("oneByte" as const),
			quirks: machineOptions().quirks,
		};

		const key = JSON.stringify(question);
		if (this.reported?.key !== key)
			this.reported = { key, report: this.connect().ask(question) };
		return this.reported.report;
	}

	/** The first cycle on or after `line`, which counts from 1. */
	moment(
		document: TextDocument,
		start: MicroCase,
		line: number,
	): Promise<MicroMoment> {
		const at = { is: "line" as const, line };
		return this.connect().ask({
			ask: "cycle",
			text: document.getText(),
			case: start,
			at,
		});
	}

	dispose(): void {
		this.connection?.close();
		this.connection = undefined;
		this.reported = undefined;
	}

	/** After a crash, the next question gets a new core. */
	private connect(): Connection {
		this.connection ??= new Connection(
			(receive) => {
				const core = new Core(
					(text) => receive({ from: "ask", text }),
					(text) => receive({ from: "crash", text }),
				);
				return {
					send: (message) => core.send(message),
					end: () => core.dispose(),
				};
			},
			{ crash: () => this.dispose() },
		);
		return this.connection;
	}
}
