import {
	DebugAdapterInlineImplementation,
	type DebugSession,
	debug,
	type ExtensionContext,
	window,
} from "vscode";
import { Adapter } from "./adapter";
import { registerCommands } from "./commands";
import { Inputs } from "./input";
import { startLanguage } from "./language";
import { configurations } from "./launch";
import { registerMicrocode } from "./microcode";
import { PictureView } from "./picture";
import { Testing } from "./testing";

export function activate({ subscriptions }: ExtensionContext): void {
	const picture = new PictureView();
	const inputs = new Inputs();
	const testing = new Testing();

	const createDebugAdapterDescriptor = (session: DebugSession) =>
		new DebugAdapterInlineImplementation(
			new Adapter(session, inputs, () => picture.refresh()),
		);

	subscriptions.push(
		startLanguage(),
		testing.start(),
		window.registerWebviewViewProvider("pep9.picture", picture),
		debug.onDidTerminateDebugSession(
			({ type }) => type === "pep9" && picture.clear(),
		),
		...registerMicrocode(),
		debug.registerDebugConfigurationProvider("pep9", configurations),
		debug.registerDebugAdapterDescriptorFactory("pep9", {
			createDebugAdapterDescriptor,
		}),
		...registerCommands(inputs, testing),
	);
}
