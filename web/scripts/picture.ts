// Takes the pictures of the README and of docs/microcode.md: `npx tsx scripts/picture.ts`.
import { launchBrowser, PAGE, Student } from "../tests/browser";

const browser = await launchBrowser();
const student = await Student.arrive(browser, { reducedMotion: "reduce" });
await student.page.goto(PAGE);

await student.goTo("STWA    todoTo,x");
await student.source.press("Shift+F9");
await student.enter("Condition", "moves == 12");
await student.press("Run");
await student.answer("5", "1", "3", "y", "-1");
await student.sees("At a breakpoint", student.status);
await student.press("Step");
await student.isAt("ASRX");
await student.page.mouse.move(0, 0);
await student.page.screenshot({ path: "../docs/page.png" });

await student.example("stbx");
await student.sees("2 of 2 tests passed");
await student.goTo("4. MemRead");
await student.sees("Cycle 4");
await student.page.mouse.move(0, 0);
await student.page
	.locator("main")
	.screenshot({ path: "../docs/microcode.png" });
await browser.close();
