// The registers and the flags, as a row of boxes.
import type { JSX } from "preact";
import type { Register } from "../../generated/Register";
import { hex } from "./numbers";

type OnPick = (register: Register, anchor: DOMRect) => void;

function Box(props: { register: Register; onPick: OnPick }): JSX.Element {
	const { register, onPick } = props;
	const { name, value, changed, flag } = register;
	const label = flag ? `${name}: ${value}` : `${name}: ${hex(value)}, ${value}`;

	return (
		<button
			type="button"
			class={`register ${flag ? "flag" : ""} ${changed ? "changed" : ""}`}
			aria-label={changed ? `${label}, changed` : label}
			onClick={({ currentTarget }) =>
				onPick(register, currentTarget.getBoundingClientRect())
			}
		>
			<span class="quiet">{name}</span> <b>{flag ? value : hex(value)}</b>{" "}
			{!flag && <span>{value}</span>}
		</button>
	);
}

export function RegisterBank(props: {
	registers: Register[];
	onPick: OnPick;
}): JSX.Element {
	return (
		<div class="bank">
			{props.registers.map((register) => (
				<Box key={register.name} register={register} onPick={props.onPick} />
			))}
		</div>
	);
}
