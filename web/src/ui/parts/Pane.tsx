// A pane with a title, which folds it.
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { usePage } from "../page";

interface Props {
	title: string;
	/** Its class, and the name under which it is remembered whether it is folded. */
	name: string;
	/** What stands beside the title. */
	tools?: ComponentChildren;
	children: ComponentChildren;
}

export function Pane({ title, name, tools, children }: Props): JSX.Element {
	const { preferences } = usePage();
	const key = `pane.${name}`;
	const [isOpen, setOpen] = useState(() => preferences.get(key) !== "false");

	function toggle(): void {
		preferences.set(key, String(!isOpen));
		setOpen(!isOpen);
	}

	return (
		<section class={`pane ${name} ${isOpen ? "" : "folded"}`}>
			<header>
				<h2>
					<button type="button" aria-expanded={isOpen} onClick={toggle}>
						{title}
					</button>
				</h2>
				{isOpen && tools}
			</header>
			{isOpen && <div class="body">{children}</div>}
		</section>
	);
}
