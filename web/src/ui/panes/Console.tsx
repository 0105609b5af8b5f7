// The debugger's commands, and what they said.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { usePage } from "../page";
import { Entry } from "../parts/fields";
import { SCROLLABLE } from "../parts/prose";

export function Console(): JSX.Element {
	const { debugConsole } = usePage();
	const log = debugConsole.log.value;
	const screen = useRef<HTMLPreElement>(null);
	useLayoutEffect(() => {
		screen.current?.scrollTo(0, screen.current.scrollHeight);
	}, [log]);

	return (
		<div class="console">
			<pre ref={screen} role="log" aria-label="Console" {...SCROLLABLE}>
				{log}
			</pre>
			<Entry
				label="Command"
				hint="Command"
				onEnter={(line) => debugConsole.enter(line)}
			/>
		</div>
	);
}
