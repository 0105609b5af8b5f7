import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Example } from "../../generated/Example";
import { renameSymbol } from "../editor/assist";
import { source } from "../editor/editor";
import {
	breakpointsOf,
	setBreakpoint,
	setBreakpoints,
} from "../state/breakpoints";
import { core } from "../state/core";
import { linkTo } from "../state/exchange";
import {
	change,
	create,
	files,
	isTaken,
	openFile,
	program,
	rename,
} from "../state/files";
import {
	isObjectCode,
	isProgram,
	isSpecification,
	nameFault,
} from "../state/format";
import { column, dialog } from "../state/layout";
import { reasonOf, report, tell } from "../state/notices";
import { Inspect } from "./Inspect";
import { close, Field, Modal } from "./Modal";

function checkedName(typed: string): string {
	const name =
		typed.includes(".") || typed.trim() === ""
			? typed.trim()
			: `${typed.trim()}.pep`;
	const fault =
		nameFault(name) ??
		(isTaken(name) ? `There is a file named ${name} already.` : undefined);
	if (fault) throw new Error(fault);
	return name;
}

function NewFile(): JSX.Element {
	const [examples, setExamples] = useState<Example[]>([]);
	useEffect(
		() => void core.value.ask({ ask: "examples" }).then(setExamples, report),
		[],
	);
	function begin(name: string, text: string): void {
		create(name, text);
		close();
		column.value = "Source";
		source.focus();
	}
	return (
		<Modal
			title="New file"
			action="Create"
			onSubmit={(field) =>
				begin(field("name") ? checkedName(field("name")) : "untitled.pep", "")
			}
		>
			<Field label="Name" name="name" hint="untitled.pep" />
			<p class="quiet">
				End the name with .pepo for object code, or .toml for tests. Or start
				from an example:
			</p>
			<div class="examples">
				{examples.map(({ name, summary, text }) => (
					<button
						key={name}
						type="button"
						onClick={() => begin(`${name}.pep`, text)}
					>
						<b>{name}</b> {summary}
					</button>
				))}
			</div>
		</Modal>
	);
}

function RenameFile(): JSX.Element {
	const { name } = openFile.value;
	function submit(typed: string): void {
		if (typed === name) return;
		const to = checkedName(typed);
		setBreakpoints(to, breakpointsOf(name));
		rename(name, to);
	}
	return (
		<Modal
			title="Rename file"
			action="Rename"
			onSubmit={(field) => submit(field("name"))}
		>
			<Field label="Name" name="name" value={name} />
		</Modal>
	);
}

function RenameSymbol(): JSX.Element {
	const { state } = source;
	const word = state.wordAt(state.selection.main.head);
	return (
		<Modal
			title="Rename symbol"
			action="Rename"
			onSubmit={(field) => renameSymbol(source, field("name").trim())}
		>
			<Field
				label="New name"
				name="name"
				value={word ? state.sliceDoc(word.from, word.to) : ""}
			/>
		</Modal>
	);
}

function Condition({ line }: { line: number }): JSX.Element {
	const { name } = openFile.value;
	const condition = breakpointsOf(name).find(
		(point) => point.line === line,
	)?.condition;
	return (
		<Modal
			title={`Breakpoint on line ${line}`}
			action="Set"
			onSubmit={(field) => setBreakpoint(name, line, field("if").trim())}
		>
			<Field
				label="Condition"
				name="if"
				value={condition}
				hint="n == 3 && $x > 0"
			/>
		</Modal>
	);
}

function Settings(): JSX.Element {
	const { name, checks, settings } = program.value;
	const systems = files.value.filter(
		(it) => it.name !== name && isProgram(it.name) && !isObjectCode(it.name),
	);
	function submit(field: (name: string) => string): void {
		const list = (key: string) =>
			field(key)
				.replace(/\s*=\s*/g, "=")
				.split(/[\s,]+/)
				.filter(Boolean);
		const chosen = {
			os: field("os"),
			traps: list("traps"),
			defines: list("defines"),
			quirks: field("quirks") !== "",
		};
		change(name, { checks: field("checks") !== "", settings: chosen });
	}
	return (
		<Modal title={`Settings of ${name}`} action="Save" onSubmit={submit}>
			<label>
				<input type="checkbox" name="checks" defaultChecked={checks} /> Checks:
				stop the run at a mistake
			</label>
			<label>
				<input type="checkbox" name="quirks" defaultChecked={settings.quirks} />{" "}
				Quirks: set flags as the official CPU does
			</label>
			<label class="field">
				Operating system
				<select name="os">
					<option value="">The built-in traps</option>
					{systems.map((it) => (
						<option key={it.name} selected={it.name === settings.os}>
							{it.name}
						</option>
					))}
				</select>
			</label>
			<Field
				label="Renamed traps"
				name="traps"
				value={settings.traps.join(" ")}
				hint="NOP0=ASL2 NOP=MULA:i,d,s"
			/>
			<Field
				label="Values for .EQUATE symbols"
				name="defines"
				value={settings.defines.join(" ")}
				hint="vertical=0"
			/>
		</Modal>
	);
}

function Share(): JSX.Element {
	const own = program.value;
	const others = files.value.filter((it) => it !== own);
	const specs = others.filter((it) => isSpecification(it.name));
	const spec =
		specs.find((it) => it.name === own.name.replace(/\.[^.]*$/, ".toml")) ??
		specs.at(-1);
	const isNeeded = (name: string) =>
		[own.settings.os, spec?.name].includes(name);
	const [chosen, setChosen] = useState(
		others.map(({ name }) => name).filter(isNeeded),
	);
	const [{ link, fault }, setMade] = useState({ link: "", fault: "" });
	useEffect(() => {
		linkTo([own, ...others.filter(({ name }) => chosen.includes(name))]).then(
			(made) => setMade({ link: made, fault: "" }),
			(error) =>
				setMade({
					link: "",
					fault: `No link can be made. ${reasonOf(error)}.`,
				}),
		);
	}, [chosen]);
	// It may be the solution, so it is never ticked unasked.
	const isNamed = (name: string) =>
		specs.some((it) => chosen.includes(it.name) && it.text.includes(name));
	const copy = () =>
		navigator.clipboard.writeText(link).then(() => tell("Link copied."));
	return (
		<Modal
			title={`Share ${own.name}`}
			action={fault ? undefined : "Copy link"}
			onSubmit={copy}
		>
			<p class="quiet">
				The link itself holds the program, its input and its settings. Nothing
				is sent anywhere.
			</p>
			{others.map(({ name }) => (
				<label key={name}>
					<input
						type="checkbox"
						checked={chosen.includes(name)}
						onChange={() =>
							setChosen(
								chosen.includes(name)
									? chosen.filter((it) => it !== name)
									: [...chosen, name],
							)
						}
					/>
					<span>
						Include {name}
						{isNamed(name) && (
							<span class="quiet">
								{" "}
								(the tests need it, and anyone with the link can read it)
							</span>
						)}
					</span>
				</label>
			))}
			<label class="field">
				Link
				<input
					readOnly
					value={link}
					onFocus={({ currentTarget }) => currentTarget.select()}
				/>
			</label>
			{fault && <p role="alert">{fault}</p>}
			{location.protocol === "file:" && (
				<p class="quiet">
					This page is a file on your computer. Others add the part from # on to
					the address of their own copy.
				</p>
			)}
		</Modal>
	);
}

const SIMPLE = {
	new: NewFile,
	renameFile: RenameFile,
	renameSymbol: RenameSymbol,
	settings: Settings,
	share: Share,
};

export function Dialogs(): JSX.Element | null {
	const open = dialog.value;
	if (!open) return null;
	if (open.is === "inspect") return <Inspect subject={open.subject} />;
	if (open.is === "condition") return <Condition line={open.line} />;
	const Simple = SIMPLE[open.is];
	return <Simple />;
}
