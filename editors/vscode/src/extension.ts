import {
	commands,
	DebugAdapterInlineImplementation,
	debug,
	type ExtensionContext,
	window,
} from "vscode";
import { Adapter, configurations } from "./adapter";
import { COMMANDS } from "./commands";
import { startLanguage } from "./language";
import { PictureView } from "./picture";

export function activate({ subscriptions }: ExtensionContext): void {
	const picture = new PictureView();
	subscriptions.push(
		startLanguage(),
		window.registerWebviewViewProvider("pep9.picture", picture),
		debug.onDidTerminateDebugSession(
			({ type }) => type === "pep9" && picture.clear(),
		),
		debug.registerDebugConfigurationProvider("pep9", configurations),
		debug.registerDebugAdapterDescriptorFactory("pep9", {
			createDebugAdapterDescriptor: (session) =>
				new DebugAdapterInlineImplementation(
					new Adapter(session, () => picture.refresh()),
				),
		}),
		...Object.entries(COMMANDS).map(([name, run]) =>
			commands.registerCommand(name, run),
		),
	);
}
