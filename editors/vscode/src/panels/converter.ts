// The converter of numbers and instructions.
import {
	Connection,
	type StartCore,
} from "../../../../web/src/core/connection";
import type { FromPanel } from "../../../../web/src/panels/messages";
import { Core } from "../core";
import { Panel, type PanelOwner } from "./panel";

const startCore: StartCore = (receive) => {
	const core = new Core(
		(text) => receive({ from: "ask", text }),
		(text) => receive({ from: "crash", text }),
	);
	return { send: (message) => core.send(message), end: () => core.dispose() };
};

export class ConverterPanel implements PanelOwner {
	readonly panel = new Panel("pep9.converter", this);
	/** It is asked at each key, so one core stays for as long as the panel does. */
	private connection: Connection | undefined;

	open(): void {
		this.panel.reveal("Bits", { preserveFocus: false });
		this.panel.show({ is: "converter" });
	}

	noteVisibility(): void {
		if (this.panel.isOpen) return;
		this.connection?.close();
		this.connection = undefined;
	}

	async receive(message: FromPanel): Promise<void> {
		if (message.is !== "question") return;

		this.connection ??= new Connection(startCore);
		const outcome = await this.connection.ask(message.question).then(
			(answer) => ({ answer }),
			(why: Error) => ({ fault: why.message }),
		);
		this.panel.reply({ is: "reply", id: message.id, ...outcome });
	}
}
