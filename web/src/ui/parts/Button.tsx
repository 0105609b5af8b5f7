import type { ButtonHTMLAttributes, JSX } from "preact";

type Props = Omit<ButtonHTMLAttributes<HTMLButtonElement>, "type" | "role">;

/** A button that submits no form. Its class is `framed`, `primary`, `link` or none. */
export const Button = (props: Props): JSX.Element => (
	<button type="button" {...props} />
);
