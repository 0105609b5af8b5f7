// A button that drops down a list of commands.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { type Command, isEnabled, perform } from "./commands";
import { usePage } from "./page";

/** Its width in the style sheet, and a margin. */
const ROOM = 290;
const ARROWS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

export function Menu(props: {
	name: string;
	commands: Command[];
}): JSX.Element {
	const { name, commands } = props;
	const page = usePage();
	const menu = useRef<HTMLDivElement>(null);
	// Each opening draws it again, since the editor's history is not a signal.
	const [place, setPlace] = useState({ left: 0, top: 0 });

	function onOpen(button: HTMLElement): void {
		const { left, bottom } = button.getBoundingClientRect();
		setPlace({ left: Math.min(left, innerWidth - ROOM), top: bottom + 4 });
	}

	function onKeyDown({ key, target }: KeyboardEvent): void {
		const by = ARROWS[key];
		if (!by || !menu.current) return;
		const items = [...menu.current.querySelectorAll("button")].filter(
			(item) => !item.disabled,
		);
		const index = items.indexOf(target as HTMLButtonElement);
		items.at((index + by) % items.length)?.focus();
	}

	function choose(command: Command): void {
		menu.current?.hidePopover();
		perform(page, command);
	}

	return (
		<>
			<button
				type="button"
				popovertarget={name}
				aria-haspopup="menu"
				onClick={({ currentTarget }) => onOpen(currentTarget)}
				onKeyDown={onKeyDown}
			>
				{name}
			</button>

			<div
				id={name}
				ref={menu}
				popover="auto"
				class="menu"
				role="menu"
				aria-label={name}
				style={{ left: `${place.left}px`, top: `${place.top}px` }}
				onKeyDown={onKeyDown}
			>
				{commands.map((command) => (
					<button
						key={command.name}
						type="button"
						role="menuitem"
						disabled={!isEnabled(page, command)}
						onClick={() => choose(command)}
					>
						{command.label?.(page) ?? command.name}
						<kbd>{command.key}</kbd>
					</button>
				))}
			</div>
		</>
	);
}
