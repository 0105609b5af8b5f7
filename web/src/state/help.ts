// The tables and lessons of `pep9 explain`, for the language in hand.
import { effect, signal } from "@preact/signals";
import type { Help } from "../../generated/Help";
import type { Core } from "./core";
import type { Microcode } from "./microcode";
import type { Notices } from "./notices";

interface Needs {
	core: Core;
	microcode: Microcode;
	notices: Notices;
}

export class HelpPages {
	readonly pages = signal<Help>({ tables: [], lessons: [] });

	constructor({ core, microcode, notices }: Needs) {
		// A core that died may never have answered, so each new one is asked.
		effect(() => {
			const ask = microcode.isInHand.value ? "helpOnMicrocode" : "help";
			core.current.value.ask({ ask }).then((pages) => {
				this.pages.value = pages;
			}, notices.report);
		});
	}

	hasLesson(kind: string): boolean {
		return this.pages.value.lessons.some((lesson) => lesson.kind === kind);
	}
}
