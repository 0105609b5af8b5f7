// The language client, over a channel to the core.
import { MessageChannel, type MessagePort } from "node:worker_threads";
import { commands, Disposable, window, workspace } from "vscode";
import {
	LanguageClient,
	type MessageTransports,
	PortMessageReader,
	PortMessageWriter,
} from "vscode-languageclient/node";
import { provideCompletionItem } from "./completion";
import { Core, machineOptions } from "./core";
import { nameOf } from "./files";
import { autoFix } from "./fix";
import { usualBus } from "./microcode/answers";
import { Unfinished } from "./unfinished";

const LANGUAGES = ["pep9", "pep9-object", "pep9-microcode"];

const languageSettings = () => ({
	...machineOptions(),
	allow: workspace.getConfiguration("pep9").get("allow", []),
	bus: usualBus(),
});

export function startLanguage(): Disposable {
	let core: Core | undefined;
	let toClient: MessagePort | undefined;
	const unfinished = new Unfinished((it) => toClient?.postMessage(it));

	async function connect(): Promise<MessageTransports> {
		const { port1, port2 } = new MessageChannel();
		const started = new Core(
			(text) => unfinished.pass(JSON.parse(text)),
			(why) =>
				window
					.showErrorMessage(why, "Restart")
					.then((chosen) => chosen && client.restart()),
		);
		port2.on("message", (message) =>
			started.send({ to: "language", text: JSON.stringify(message) }),
		);
		core?.dispose();
		core = started;
		toClient = port2;
		await started.store(machineOptions().os);
		return {
			reader: new PortMessageReader(port1),
			writer: new PortMessageWriter(port1),
		};
	}

	async function configure(): Promise<void> {
		await core?.store(machineOptions().os);
		await client.sendNotification("workspace/didChangeConfiguration", {
			settings: languageSettings(),
		});
	}

	// An old version in a diff, say, should not fill the list of problems.
	const documentSelector = ["file", "untitled"].flatMap((scheme) =>
		LANGUAGES.map((language) => ({ scheme, language })),
	);
	const client = new LanguageClient("pep9", "Pep/9", connect, {
		documentSelector,
		initializationOptions: languageSettings,
		middleware: { provideCompletionItem },
	});
	client.start();
	return Disposable.from(
		unfinished.watch(),
		commands.registerCommand("pep9.autoFix", () => autoFix(client)),
		workspace.onDidChangeConfiguration(
			(event) => event.affectsConfiguration("pep9") && configure(),
		),
		workspace.onDidSaveTextDocument(
			({ uri }) => nameOf(uri) === machineOptions().os && configure(),
		),
		{ dispose: () => core?.dispose() },
	);
}
