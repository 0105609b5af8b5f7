// The way into the desk and out again. Nothing of the desk is made or read until it is asked for.
import { render } from "preact";
import { withHeadStart } from "../core/headStart";
import type { DeskPlatform } from "./classroom";
import { Desk } from "./desk";
import { take } from "./intake";
import { rehearse } from "./rehearsal";
import { DeskContext } from "./ui/context";
import { DeskPage } from "./ui/DeskPage";

/** In `sessionStorage`, so that a reload comes back to the class and a new tab does not. */
const OPEN_CLASS = "pep9.desk";
/** One looks into the zip, one grades, and one helps it. */
const FIRST_CORES = 3;

function remembered(): string | null {
	try {
		return sessionStorage.getItem(OPEN_CLASS);
	} catch {
		return null;
	}
}

function remember(id: string | null): void {
	try {
		if (id === null) sessionStorage.removeItem(OPEN_CLASS);
		else sessionStorage.setItem(OPEN_CLASS, id);
	} catch {
		// A reload then leads to the editor, from where the desk is one click away.
	}
}

export class Entrance {
	private desk: Desk | undefined;
	private root: HTMLElement | undefined;

	/** `workbench` is what the desk takes the place of. */
	constructor(
		private readonly platform: DeskPlatform,
		private readonly workbench: HTMLElement,
	) {}

	get isOpen(): boolean {
		return this.root !== undefined;
	}

	/** Opens the desk if it was open before a reload. */
	resume(): void {
		if (remembered() !== null) this.open();
	}

	open(): void {
		this.desk ??= this.makeDesk();
		remember(this.desk.classroom.value.id);

		this.root = Object.assign(document.createElement("div"), {
			className: "desk",
		});
		this.workbench.replaceWith(this.root);
		render(
			<DeskContext.Provider value={this.desk}>
				<DeskPage onLeave={() => this.leave()} />
			</DeskContext.Provider>,
			this.root,
		);
	}

	drop(files: File[]): void {
		const { desk } = this;
		desk?.attempt(() => take(desk, files));
	}

	leave(): void {
		if (!this.root) return;
		remember(null);
		render(null, this.root);
		this.root.replaceWith(this.workbench);
		this.root = undefined;
	}

	private makeDesk(): Desk {
		const startCore = withHeadStart(this.platform.startCore, FIRST_CORES);
		const platform = { ...this.platform, startCore };
		const desk = new Desk(platform, (id) => this.isOpen && remember(id));
		addEventListener("storage", (event) => {
			if (event.storageArea === localStorage) desk.onChangeElsewhere(event);
		});
		addEventListener("beforeunload", (event) => {
			if (desk.classroom.value.marks.hasUnsaved()) event.preventDefault();
		});

		const kept = desk.shelf.ids();
		const before = remembered();
		const id = before === null ? kept.at(-1) : kept.find((it) => it === before);
		desk.attempt(() => desk.open(id));

		const isIdle = () => desk.classroom.value.files.value.zips.length === 0;
		if (id === undefined) rehearse(this.platform.startCore, isIdle);
		return desk;
	}
}
