import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { files, openFile, show } from "../state/files";
import { column, dialog } from "../state/layout";
import { type Command, EDIT, FILE, GENERAL, perform } from "./commands";
import { Tabs } from "./Panes";

function Menu({
	name,
	commands,
}: {
	name: string;
	commands: Command[];
}): JSX.Element {
	const menu = useRef<HTMLDivElement>(null);
	function onKeyDown(event: KeyboardEvent): void {
		const items = [
			...(menu.current?.querySelectorAll<HTMLElement>("button:enabled") ?? []),
		];
		const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
		if (by)
			items
				.at((items.indexOf(event.target as HTMLElement) + by) % items.length)
				?.focus();
	}
	function place({ currentTarget }: { currentTarget: HTMLElement }): void {
		const { left, bottom } = currentTarget.getBoundingClientRect();
		Object.assign(menu.current?.style ?? {}, {
			left: `${Math.min(left, innerWidth - 290)}px`,
			top: `${bottom + 4}px`,
		});
	}
	return (
		<>
			<button
				type="button"
				popovertarget={name}
				aria-haspopup="menu"
				onClick={place}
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
				onKeyDown={onKeyDown}
			>
				{commands.map((command) => (
					<button
						key={command.name}
						type="button"
						role="menuitem"
						disabled={command.isEnabled?.() === false}
						onClick={() => {
							menu.current?.hidePopover();
							perform(command);
						}}
					>
						{command.isChecked?.()
							? command.name.replace("Show", "Hide")
							: command.name}
						<kbd>{command.key}</kbd>
					</button>
				))}
			</div>
		</>
	);
}

export function Header(): JSX.Element {
	return (
		<header class="masthead">
			<h1>Pep/9</h1>
			<Menu name="File" commands={FILE} />
			<Menu name="Edit" commands={EDIT} />
			<nav class="files">
				<Tabs
					label="Files"
					names={files.value.map(({ name }) => name)}
					chosen={openFile.value.name}
					onChoose={(name) => {
						show(name);
						column.value = "Source";
					}}
				/>
				<button
					type="button"
					aria-label="New file"
					title="A new file, or an example"
					onClick={() => {
						dialog.value = { is: "new" };
					}}
				>
					+
				</button>
			</nav>
			{GENERAL.map((command) => (
				<button
					key={command.name}
					type="button"
					onClick={() => perform(command)}
				>
					{command.name}
				</button>
			))}
		</header>
	);
}
