import {
	DebugAdapterInlineImplementation,
	type DebugSession,
	debug,
	type ExtensionContext,
	window,
} from "vscode";
import { Adapter } from "./adapter";
import { registerCommands } from "./commands";
import { registerCourse } from "./course";
import { Inputs } from "./input";
import { startLanguage } from "./language";
import { configurations } from "./launch";
import { registerMicrocode } from "./microcode";
import { PictureView } from "./picture";
import { Runs } from "./runs";
import { Testing } from "./testing";

export function activate(context: ExtensionContext): void {
	const picture = new PictureView();
	const inputs = new Inputs();
	const runs = new Runs();
	const testing = new Testing();

	const createDebugAdapterDescriptor = (session: DebugSession) =>
		new DebugAdapterInlineImplementation(
			new Adapter(session, inputs, runs, () => picture.refresh()),
		);

	context.subscriptions.push(
		runs,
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
		...registerCourse(runs, testing, context.globalState),
	);
}
