// The files that a class is made of, and the settings that say how they are read.
import type { JSX } from "preact";
import { Button } from "../../ui/parts/Button";
import type { ClassFiles, GivenFile } from "../format";
import { regrade, take } from "../intake";
import { useDesk } from "./context";

export function AddFiles({ look = "" }: { look?: string }): JSX.Element {
	const { desk } = useDesk();
	function choose(): void {
		const picker = Object.assign(document.createElement("input"), {
			type: "file",
			multiple: true,
		});
		picker.onchange = () =>
			desk.attempt(() => take(desk, [...(picker.files ?? [])]));
		picker.click();
	}
	return (
		<Button class={look} onClick={choose}>
			{look ? "Choose files" : "Add files"}
		</Button>
	);
}

export function Welcome(): JSX.Element {
	const { classroom } = useDesk();
	const { zips, specification, gradebook } = classroom.files.value;
	const marked = classroom.marks.countMarked();
	const isComplete = zips.length > 0 && specification !== "";
	const isBusy = classroom.progress.value !== undefined;

	return (
		<main class="desk-welcome">
			<h2>Grade a class</h2>
			<p>Drop these anywhere on the page, together or one by one.</p>
			<dl>
				<dt>The class's zip</dt>
				<dd>
					{zips[0] ? (
						<b>✓ {zips[0].name}</b>
					) : (
						"As Canvas, Moodle, Blackboard or Brightspace hands it out"
					)}
				</dd>
				<dt>The specification</dt>
				<dd>
					{specification ? (
						<b>✓ {specification}</b>
					) : (
						"A .toml file, with the files that it names"
					)}
				</dd>
				<dt>If you have them</dt>
				<dd>
					{gradebook ? <b>✓ {gradebook.name}</b> : "The exported gradebook"},
					and an earlier sheet of marks
				</dd>
			</dl>

			<p class="actions">
				{isComplete && !isBusy && <GradeAgain />}
				{(zips.length > 0 || specification !== "" || marked > 0) && <Forget />}
				<AddFiles look="primary" />
			</p>
			{marked > 0 && (
				<p>What you typed for {marked} of this class's students is kept.</p>
			)}
			<p class="quiet">
				All is done in this browser. No student's work leaves the computer.
			</p>
		</main>
	);
}

function GradeAgain(): JSX.Element {
	const { desk, classroom } = useDesk();
	const grade = () =>
		desk.attempt(() => regrade(desk, classroom.comingFiles()));
	return (
		<Button class="framed" onClick={grade}>
			Grade
		</Button>
	);
}

function Forget(): JSX.Element {
	const { desk } = useDesk();
	return (
		<Button class="framed" onClick={() => desk.askToForget()}>
			Forget this class
		</Button>
	);
}

function Zip({
	zip,
	part,
	without,
}: {
	zip: GivenFile;
	part: string;
	without?: ClassFiles;
}): JSX.Element {
	const { desk, classroom } = useDesk();
	return (
		<li>
			{zip.name} <span class="quiet">{part}</span>{" "}
			{without && !classroom.progress.value && (
				<Button
					class="link"
					aria-label={`Remove ${zip.name}`}
					onClick={() => desk.attempt(() => regrade(desk, without))}
				>
					Remove
				</Button>
			)}
		</li>
	);
}

function Setting({
	name,
	label,
	hint,
}: {
	name: "outOf" | "pattern";
	label: string;
	hint: string;
}): JSX.Element {
	const { desk, classroom } = useDesk();
	const value = classroom.settings.value[name];
	const change = (text: string) =>
		desk.attempt(() =>
			regrade(desk, classroom.comingFiles(), { [name]: text }),
		);
	return (
		<label>
			{label}
			<input
				key={value}
				defaultValue={value}
				placeholder={hint}
				spellcheck={false}
				onChange={({ currentTarget }) => change(currentTarget.value)}
			/>
		</label>
	);
}

export function FilesSection(): JSX.Element {
	const files = useDesk().classroom.files.value;
	const { specification, zips, earlier } = files;
	const but = (all: GivenFile[], zip: GivenFile) =>
		all.filter((it) => it !== zip);

	return (
		<section aria-label="Files and settings">
			<h2>Files and settings</h2>
			<ul>
				<li>
					{specification} <span class="quiet">the specification</span>
				</li>
				{zips.map((zip, at) => (
					<Zip
						key={zip}
						zip={zip}
						part={at === 0 ? "the class" : "later work"}
						without={at === 0 ? undefined : { ...files, zips: but(zips, zip) }}
					/>
				))}
				{earlier.map((zip) => (
					<Zip
						key={zip}
						zip={zip}
						part="an earlier class"
						without={{ ...files, earlier: but(earlier, zip) }}
					/>
				))}
			</ul>
			<Setting name="outOf" label="Scale scores to" hint="As specified" />
			<Setting
				name="pattern"
				label="Pattern for students"
				hint="As the system names them"
			/>
			<p>
				<Forget />
			</p>
		</section>
	);
}
