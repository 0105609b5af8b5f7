// The registers, the flags, and the next instruction decoded.
import type { JSX } from "preact";
import type { Next } from "../../../generated/Next";
import type { Register } from "../../../generated/Register";
import type { View } from "../../../generated/View";
import { hex } from "../../draw/numbers";
import type { Subject } from "../../state/layout";
import { usePage } from "../page";
import { Button } from "../parts/Button";
import { Pane } from "../parts/Pane";

function RegisterBox({ name, value, changed, flag }: Register): JSX.Element {
	const { layout } = usePage();
	const subject: Subject = {
		title: name,
		value: flag ? String(value) : `0x${hex(value)}`,
		where: { to: "register", name },
	};
	const label = flag ? `${name}: ${value}` : `${name}: ${hex(value)}, ${value}`;

	return (
		<Button
			class={`register ${flag ? "flag" : ""} ${changed ? "changed" : ""}`}
			aria-label={changed ? `${label}, changed` : label}
			onClick={({ currentTarget }) => {
				const anchor = currentTarget.getBoundingClientRect();
				layout.open({ is: "inspect", subject, anchor });
			}}
		>
			<span class="quiet">{name}</span> <b>{flag ? value : hex(value)}</b>{" "}
			{!flag && <span>{value}</span>}
		</Button>
	);
}

function Decoded({ next }: { next: Next }): JSX.Element {
	return (
		<dl class="next">
			<dt>Next</dt>
			<dd class="one-line" title={next.summary}>
				<b>{next.text}</b> <span class="prose quiet">{next.summary}</span>
			</dd>
			<dt>Bits</dt>
			<dd>
				{next.opcodeBits}
				<u title="The addressing mode">{next.modeBits}</u> {next.specifierBits}
			</dd>
			<dt>Operand</dt>
			<dd>
				<span class="prose quiet">{next.mode ? `${next.mode}: ` : "none"}</span>
				{next.operand}
			</dd>
		</dl>
	);
}

export function Registers({ view }: { view: View }): JSX.Element {
	const hint = <span class="quiet">Click a value to ask who wrote it</span>;
	return (
		<Pane title="Registers" name="registers" tools={hint}>
			<div class="bank">
				{view.registers.map((register) => (
					<RegisterBox key={register.name} {...register} />
				))}
			</div>
			{view.next && <Decoded next={view.next} />}
		</Pane>
	);
}
