// Fields for one line of text.
import type { JSX } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { reasonOf } from "../../state/wording";
import { Message, prose } from "./prose";

/** The rule is the core's, and the same wherever a number is typed. */
export const NUMBER_RULE = "Decimal unless it starts with 0x: 65, 0x41, 'A'.";

const VERBATIM = {
	spellcheck: false,
	autocomplete: "off",
	autocapitalize: "off",
} as const;

interface FieldProps {
	label: string;
	name: string;
	value?: string;
	hint?: string;
	/** Why its value was refused. */
	fault?: string;
	onInput?(text: string): void;
}

/** A field of a dialog's form. */
export function Field(props: FieldProps): JSX.Element {
	const { label, name, value = "", hint, fault, onInput } = props;
	const faultId = useId();

	return (
		<div>
			<label class="field">
				{label}
				<input
					name={name}
					defaultValue={value}
					placeholder={hint}
					aria-invalid={fault !== undefined}
					aria-describedby={fault === undefined ? undefined : faultId}
					onInput={({ currentTarget }) => onInput?.(currentTarget.value)}
					{...VERBATIM}
				/>
			</label>
			<Fault id={faultId} text={fault} />
		</div>
	);
}

export function Fault(props: {
	id?: string;
	text?: string;
}): JSX.Element | null {
	if (!props.text) return null;
	return (
		<div id={props.id} role="alert" class="fault">
			<Message text={props.text} />
		</div>
	);
}

interface EntryProps {
	label: string;
	hint: string;
	onEnter(text: string): void;
	onInput?(text: string): void;
}

/** A line that Enter hands over. */
export function Entry(props: EntryProps): JSX.Element {
	function onKeyDown(key: string, input: HTMLInputElement): void {
		const text = input.value.trim();
		if (key !== "Enter" || text === "") return;
		props.onEnter(text);
		input.value = "";
	}

	return (
		<input
			class="entry"
			aria-label={props.label}
			placeholder={props.hint}
			onKeyDown={({ key, currentTarget }) => onKeyDown(key, currentTarget)}
			onInput={({ currentTarget }) => props.onInput?.(currentTarget.value)}
			{...VERBATIM}
		/>
	);
}

interface Reading {
	/** The rule for numbers, or else what the field's text is taken for. */
	note: JSX.Element;
	onInput(text: string): void;
}

/** `read` asks the core what a text means, so that a misreading shows before it is entered. */
export function useReading(read: (text: string) => Promise<string>): Reading {
	const [reading, setReading] = useState("");
	const latest = useRef("");

	async function onInput(text: string): Promise<void> {
		latest.current = text;
		const words = text.trim() === "" ? "" : await read(text).catch(reasonOf);
		if (latest.current === text) setReading(words);
	}

	const note = (
		<p class="quiet reading">
			{NUMBER_RULE} <output aria-label="Read as">{prose(reading)}</output>
		</p>
	);
	return { note, onInput };
}
