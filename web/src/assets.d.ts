declare module "*.pep" {
	const text: string;
	export default text;
}
