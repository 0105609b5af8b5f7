// The breakpoints in each file's gutter. They outlive runs, and follow edits and renames.
import { signal } from "@preact/signals";
import type { DebugProtocol } from "@vscode/debugprotocol";
import type { Connection } from "../core/connection";
import type { FileId, WorkFile } from "./format";
import type { Notices } from "./notices";
import { sentence } from "./wording";

export interface Breakpoint {
	/** For object code, a line of its disassembly. */
	line: number;
	/** Empty if it always stops. */
	condition: string;
}

type Reply = DebugProtocol.SetBreakpointsResponse["body"];

const NONE: Breakpoint[] = [];

export class Breakpoints {
	readonly byFile = signal(new Map<FileId, Breakpoint[]>());

	constructor(private readonly notices: Notices) {}

	of(file: FileId): Breakpoint[] {
		return this.byFile.value.get(file) ?? NONE;
	}

	at(file: FileId, line: number): Breakpoint | undefined {
		return this.of(file).find((point) => point.line === line);
	}

	/** Of two on one line, the later stays. */
	replace(file: FileId, points: Breakpoint[]): void {
		const kept = [...new Map(points.map((it) => [it.line, it])).values()];
		if (JSON.stringify(kept) === JSON.stringify(this.of(file))) return;
		this.byFile.value = new Map(this.byFile.value).set(file, kept);
	}

	set(file: FileId, point: Breakpoint): void {
		this.replace(file, [...this.of(file), point]);
	}

	remove(file: FileId, line: number): void {
		const others = this.of(file).filter((point) => point.line !== line);
		this.replace(file, others);
	}

	toggle(file: FileId, line: number): void {
		if (this.at(file, line)) this.remove(file, line);
		else this.set(file, { line, condition: "" });
	}

	/** Gives those of `sources` to the debugger. */
	async send(connection: Connection, sources: WorkFile[]): Promise<void> {
		this.notices.dismiss("breakpoint");
		await Promise.all(sources.map((file) => this.sendFile(connection, file)));
	}

	private async sendFile(
		connection: Connection,
		{ id, name }: WorkFile,
	): Promise<void> {
		const sent = this.of(id);
		const reply = await connection.debug<Reply>("setBreakpoints", {
			source: { path: name },
			breakpoints: sent,
		});
		if (sent !== this.of(id)) return;

		// One on a line with no instruction has moved to the next that has.
		const placed = sent.map((point, index) => ({
			...point,
			line: reply.breakpoints[index]?.line ?? point.line,
		}));
		this.replace(id, placed);

		const refused = reply.breakpoints.findIndex(({ verified }) => !verified);
		if (refused < 0) return;
		const line = sent[refused]?.line;
		const why = reply.breakpoints[refused]?.message;
		this.notices.tell(
			sentence(`the breakpoint on line ${line} is not in use: ${why}`),
			{ topic: "breakpoint", isError: true },
		);
	}
}
