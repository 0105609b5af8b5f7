// The frame of every dialog: a form that Enter submits and Esc leaves.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { dialog } from "../state/layout";
import { reasonOf } from "../state/notices";
import { prose } from "./prose";

interface Props {
	title: string;
	/** The name of the button that submits. If `onSubmit` throws, the dialog stays and says why. */
	action?: string;
	onSubmit?(field: (name: string) => string): unknown;
	anchor?: DOMRect;
	children: ComponentChildren;
}

export function close(): void {
	document.querySelector("dialog")?.close();
	dialog.value = undefined;
}

export function Modal({
	title,
	action,
	onSubmit,
	anchor,
	children,
}: Props): JSX.Element {
	const box = useRef<HTMLDialogElement>(null);
	const [fault, setFault] = useState("");
	useLayoutEffect(() => {
		const it = box.current;
		if (!it) return;
		it.showModal();
		if (!anchor) return it.querySelector("input")?.select();
		const left = Math.max(
			8,
			Math.min(anchor.left, innerWidth - it.offsetWidth - 8),
		);
		const top =
			anchor.bottom + it.offsetHeight < innerHeight
				? anchor.bottom + 4
				: anchor.top - it.offsetHeight - 4;
		it.style.margin = `${Math.max(8, top)}px 0 0 ${left}px`;
	}, [anchor]);
	async function submit(
		event: Event & { currentTarget: HTMLFormElement },
	): Promise<void> {
		event.preventDefault();
		const fields = new FormData(event.currentTarget);
		try {
			await onSubmit?.((name) => String(fields.get(name) ?? ""));
			close();
		} catch (error) {
			setFault(reasonOf(error));
		}
	}
	return (
		<dialog
			ref={box}
			class={anchor ? "anchored" : ""}
			aria-label={title}
			onCancel={close}
			onPointerDown={({ target }) => target === box.current && close()}
		>
			<form onSubmit={submit}>
				<h2>{title}</h2>
				{children}
				{fault && <pre role="alert">{prose(fault)}</pre>}
				<div class="actions">
					<button type="button" class="framed" onClick={close}>
						{action ? "Cancel" : "Close"}
					</button>
					{action && (
						<button type="submit" class={anchor ? "framed" : "primary"}>
							{action}
						</button>
					)}
				</div>
			</form>
		</dialog>
	);
}

export function Field({
	label,
	name,
	value = "",
	hint,
}: {
	label: string;
	name: string;
	value?: string;
	hint?: string;
}) {
	return (
		<label class="field">
			{label}
			<input
				name={name}
				defaultValue={value}
				placeholder={hint}
				spellcheck={false}
				autocomplete="off"
				autocapitalize="off"
			/>
		</label>
	);
}
