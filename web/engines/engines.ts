// Starts Firefox or WebKit under WebDriver, with a home folder of its own.
import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Builder, type WebDriver } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";

const START_MS = 30_000;

export interface Engine {
	name: string;
	driver: string;
	/** Downloads and printed pages must end up in `home`. */
	capabilities(home: string): object;
	printsWhenDriven: boolean;
}

export const FIREFOX: Engine = {
	name: "Firefox",
	driver: "geckodriver",
	printsWhenDriven: true,
	capabilities: (home) => ({
		browserName: "firefox",
		"moz:firefoxOptions": {
			binary: "/usr/lib/firefox-esr/firefox-esr",
			prefs: {
				"browser.download.folderList": 2,
				"browser.download.dir": home,
				"browser.download.alwaysOpenPanel": false,
				"dom.security.https_first": false,
				"print.always_print_silent": true,
				print_printer: "Mozilla Save to PDF",
				"print.printer_Mozilla_Save_to_PDF.print_to_file": true,
				"print.printer_Mozilla_Save_to_PDF.print_to_filename": join(
					home,
					"output.pdf",
				),
			},
		},
	}),
};

export const WEBKIT: Engine = {
	name: "WebKit",
	driver: "WebKitWebDriver",
	printsWhenDriven: false,
	capabilities: () => ({ browserName: "MiniBrowser" }),
};

export interface Running {
	browser: WebDriver;
	stop(): Promise<void>;
}

function startDriver(engine: Engine, port: number, home: string): ChildProcess {
	mkdirSync(join(home, ".config"));
	writeFileSync(
		join(home, ".config/user-dirs.dirs"),
		'XDG_DOWNLOAD_DIR="$HOME"\n',
	);

	const env = { ...process.env, HOME: home };
	return spawn(engine.driver, [`--port=${port}`], {
		cwd: home,
		env,
		stdio: "ignore",
	});
}

/** All that the browser asks of the network goes to `server`. */
export async function start(
	engine: Engine,
	home: string,
	server: string,
): Promise<Running> {
	const port = await findFreePort("127.0.0.1");
	const driver = startDriver(engine, port, home);
	const address = `http://127.0.0.1:${port}`;
	await waitForServer(address, START_MS);

	const proxy = { proxyType: "manual", httpProxy: server, sslProxy: server };
	const browser = await new Builder()
		.usingServer(address)
		.withCapabilities({ ...engine.capabilities(home), proxy })
		.build();

	async function stop(): Promise<void> {
		await browser.quit().finally(() => driver.kill());
	}
	return { browser, stop };
}
