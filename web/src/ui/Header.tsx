// The menus, and a tab for each file.
import type { JSX } from "preact";
import { EDIT, FILE, GENERAL, perform } from "./commands";
import { Menu } from "./Menu";
import { usePage } from "./page";
import { Button } from "./parts/Button";
import { Tabs } from "./parts/Tabs";

function FileTabs(): JSX.Element {
	const { files, layout } = usePage();
	function choose(name: string): void {
		const file = files.named(name);
		if (file) files.show(file);
		layout.column.value = "Source";
	}

	return (
		<nav class="files">
			<Tabs
				label="Files"
				names={files.all.value.map(({ name }) => name)}
				chosen={files.shown.value.name}
				onChoose={choose}
			/>
			<Button
				aria-label="New file"
				title="A new file, or an example"
				onClick={() => layout.open({ is: "new" })}
			>
				+
			</Button>
		</nav>
	);
}

export function Header(): JSX.Element {
	const page = usePage();
	return (
		<header class="masthead">
			<h1>Pep/9</h1>
			<Menu name="File" commands={FILE} />
			<Menu name="Edit" commands={EDIT} />
			<FileTabs />
			{GENERAL.map((command) => (
				<Button key={command.name} onClick={() => perform(page, command)}>
					{command.name}
				</Button>
			))}
		</header>
	);
}
