// A link that holds a program and whatever is ticked.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { WorkFile } from "../../state/format";
import { fragmentOf } from "../../state/links";
import { reasonOf } from "../../state/wording";
import { usePage } from "../page";
import { copy } from "../parts/clipboard";
import { Fault } from "../parts/fields";
import { Modal, STAY } from "../parts/Modal";

async function linkTo(shared: WorkFile[]): Promise<string> {
	return location.href.replace(/#.*/, "") + (await fragmentOf(shared));
}

interface ChoiceProps {
	name: string;
	isTicked: boolean;
	/** Whether a specification in the link names it. */
	isNeeded: boolean;
	onToggle(): void;
}

function Choice(props: ChoiceProps): JSX.Element {
	return (
		<label>
			<input
				type="checkbox"
				checked={props.isTicked}
				onChange={props.onToggle}
			/>
			<span>
				Include {props.name}
				{props.isNeeded && (
					<span class="quiet">
						{" "}
						(the tests need it, and anyone with the link can read it)
					</span>
				)}
			</span>
		</label>
	);
}

export function Share({ file }: { file: WorkFile }): JSX.Element {
	const { files, kinds, exchange, notices } = usePage();
	const field = useRef<HTMLInputElement>(null);
	const [ticked, setTicked] = useState(() =>
		exchange.belongingsOf(file).map(({ id }) => id),
	);
	const [made, setMade] = useState({ link: "", fault: "" });
	const [isByHand, setByHand] = useState(false);

	const others = files.all.value.filter(({ id }) => id !== file.id);
	const shared = [file, ...others.filter(({ id }) => ticked.includes(id))];
	const needed = shared.flatMap((it) =>
		kinds.namedBy(it, ["solution", "support", "data"]),
	);

	useEffect(() => {
		let isLatest = true;
		const show = (link: string, fault: string) =>
			isLatest && setMade({ link, fault });
		linkTo(shared).then(
			(link) => show(link, ""),
			(error) => show("", `No link can be made. ${reasonOf(error)}.`),
		);
		return () => {
			isLatest = false;
		};
	}, [ticked, files.all.value]);

	function toggle({ id }: WorkFile): void {
		const rest = ticked.filter((it) => it !== id);
		setTicked(ticked.includes(id) ? rest : [...rest, id]);
	}

	async function copyLink(): Promise<unknown> {
		if (await copy(await linkTo(shared))) return notices.tell("Link copied.");

		field.current?.focus();
		field.current?.select();
		setByHand(true);
		return STAY;
	}

	return (
		<Modal
			title={`Share ${file.name}`}
			action={made.fault ? undefined : "Copy link"}
			onSubmit={copyLink}
		>
			<p class="quiet">
				The link itself holds the program, its input and its settings. Nothing
				is sent anywhere.
			</p>
			{others.map((other) => (
				<Choice
					key={other.id}
					name={other.name}
					isTicked={ticked.includes(other.id)}
					isNeeded={needed.includes(other.name)}
					onToggle={() => toggle(other)}
				/>
			))}

			<label class="field">
				Link
				<input
					ref={field}
					readOnly
					value={made.link}
					onFocus={({ currentTarget }) => currentTarget.select()}
				/>
			</label>
			{isByHand && (
				<p role="status">
					The browser does not let this page copy. The link is selected: press
					Ctrl+C.
				</p>
			)}
			<Fault text={made.fault} />

			{location.protocol === "file:" && (
				<p class="quiet">
					This page is a file on your computer. Others add the part from # on to
					the address of their own copy.
				</p>
			)}
		</Modal>
	);
}
