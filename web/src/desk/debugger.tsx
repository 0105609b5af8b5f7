// A student's program in the page's own debugger. It has a store of its own that saves nothing,
// so the program never joins the teacher's files, links or exports.
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { CoreLink } from "../core/connection";
import { Editor } from "../editor/editor";
import { newFile } from "../state/format";
import { createStore } from "../state/store";
import { App } from "../ui/App";
import { onKey } from "../ui/keys";
import { type Page, PageContext } from "../ui/page";
import { WELCOMED } from "../ui/Welcome";
import type { DeskPlatform } from "./classroom";
import type { Debugging } from "./view";

function storageInMemory(): Storage {
	const items = new Map<string, string>();
	return {
		get length() {
			return items.size;
		},
		key: (at) => [...items.keys()][at] ?? null,
		getItem: (key) => items.get(key) ?? null,
		setItem: (key, value) => void items.set(key, value),
		removeItem: (key) => void items.delete(key),
		clear: () => items.clear(),
	};
}

function launch(
	platform: DeskPlatform,
	{ launch, input, test }: Debugging,
): { page: Page; end(): void } {
	const cores: CoreLink[] = [];
	const storage = storageInMemory();
	const store = createStore({
		startCore: (receive) => {
			const core = platform.startCore(receive);
			cores.push(core);
			return core;
		},
		storage: () => storage,
		persistStorage: async () => true,
		download: platform.download,
		firstFile: { name: `submission.${launch.ending}`, text: launch.text },
	});

	const { files, motions, microcode, notices, preferences } = store;
	preferences.set(WELCOMED, "yes");
	const { settings, system } = launch;
	const program = files.shown.value;
	const os =
		system === null ? "" : files.add(newFile(settings.os, system)).name;
	files.change(program.id, {
		input: input ?? "",
		inputEnds: input !== null,
		settings: { ...settings, os },
	});

	const page = { ...store, editor: new Editor(store) };
	if (launch.ending === "pepcpu") microcode.debug(program, test ?? "");
	else motions.restart().catch(notices.report);

	const end = () => {
		page.editor.source.destroy();
		for (const core of cores) core.end();
	};
	return { page, end };
}

export function Debugger(props: {
	platform: DeskPlatform;
	debugging: Debugging;
}): JSX.Element {
	const { platform, debugging } = props;
	const { page, end } = useMemo(
		() => launch(platform, debugging),
		[platform, debugging],
	);
	useEffect(() => {
		const listener = (event: KeyboardEvent) => onKey(page, event);
		addEventListener("keydown", listener);
		return () => {
			removeEventListener("keydown", listener);
			end();
		};
	}, [page, end]);

	return (
		<div class="app">
			<PageContext.Provider value={page}>
				<App />
			</PageContext.Provider>
		</div>
	);
}
