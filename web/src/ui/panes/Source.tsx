// The editor, with what is wrong beneath it.
import type { EditorView } from "@codemirror/view";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { usePage } from "../page";
import { Problems } from "./Problems";
import { Trouble } from "./Trouble";

function Mounted(props: { view: EditorView; title?: string }): JSX.Element {
	const home = useRef<HTMLDivElement>(null);
	useLayoutEffect(() => home.current?.append(props.view.dom), [props.view]);
	return <div class="editor" data-title={props.title} ref={home} />;
}

export function Source(props: { children?: ComponentChildren }): JSX.Element {
	const { source, disassembly, loaded } = usePage().editor;
	const isObjectCode = loaded.value?.kind === "object";

	return (
		<div class="column source">
			<div class="editors">
				<Mounted
					view={source}
					title={isObjectCode ? "Object code" : undefined}
				/>
				{isObjectCode && <Mounted view={disassembly} title="Disassembly" />}
			</div>
			<Trouble />
			<Problems />
			{props.children}
		</div>
	);
}
