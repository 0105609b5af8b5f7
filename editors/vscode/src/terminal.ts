// The program's terminal: its output, and input typed a line at a time.
import {
	EventEmitter,
	type Pseudoterminal,
	type Terminal,
	window,
} from "vscode";
import type { Entry } from "./input";

const FLUSH_MS = 30;
/** More than this between two flushes would scroll out of the terminal at once. */
const MOST_PENDING = 1 << 16;
/** The terminal draws on the editor's own thread, and a faster flood would leave that no time for the user. */
const CHARACTERS_PER_MS = 50;

export interface Keyboard {
	type(entry: Entry): void;
	interrupt(): void;
}

let last: Terminal | undefined;

export class ProgramTerminal implements Pseudoterminal {
	private readonly written = new EventEmitter<string>();
	readonly onDidWrite = this.written.event;
	private readonly terminal: Terminal;
	private pending = "";
	private line: string[] = [];
	private isOpen = false;
	private isInMidLine = false;
	private timer: NodeJS.Timeout | undefined;

	constructor(private keyboard: Keyboard | undefined) {
		last?.dispose();
		this.terminal = window.createTerminal({
			name: "Pep/9",
			pty: this,
			isTransient: true,
		});
		last = this.terminal;
		this.terminal.show(true);
	}

	open(): void {
		this.isOpen = true;
		this.write("");
	}

	close(): void {
		this.keyboard?.interrupt();
	}

	focus(): void {
		this.terminal.show();
	}

	end(): void {
		if (this.keyboard) this.write("\n[The program has ended.]\n");
		this.keyboard = undefined;
	}

	/** For words that are not the program's. They start on a line of their own. */
	writeApart(text: string): void {
		this.write(this.isInMidLine ? `\n${text}` : text);
	}

	write(text: string): void {
		if (text !== "") this.isInMidLine = !text.endsWith("\n");
		this.pending += text;
		if (this.pending.length > MOST_PENDING) {
			this.pending = `\n[Output is left out here.]\n${this.pending.slice(-MOST_PENDING / 2)}`;
		}
		this.timer ??= setTimeout(() => this.flush(), FLUSH_MS);
	}

	private flush(): void {
		this.timer = undefined;
		if (!this.isOpen || this.pending === "") return;
		this.timer = setTimeout(
			() => this.flush(),
			FLUSH_MS + this.pending.length / CHARACTERS_PER_MS,
		);
		this.written.fire(
			this.pending
				.replace(/(?![\b\t\n\r])\p{Cc}/gu, "\ufffd")
				.replaceAll("\n", "\r\n"),
		);
		this.pending = "";
	}

	private endInput(): void {
		if (this.line.length > 0) this.keyboard?.type(this.line.splice(0).join(""));
		this.keyboard?.type(null);
	}

	handleInput(keys: string): void {
		// An arrow or a function key.
		if (keys.startsWith("\x1b") || !this.keyboard) return;
		for (const key of keys.replace(/\r\n?/g, "\n")) {
			if (key === "\x03") this.keyboard.interrupt();
			else if (key === "\x04") this.endInput();
			else if (key === "\x7f" || key === "\b")
				this.write(this.line.pop() ? "\b \b" : "");
			else {
				this.line.push(key);
				this.write(key);
				if (key === "\n") this.keyboard.type(this.line.splice(0).join(""));
			}
		}
	}
}
