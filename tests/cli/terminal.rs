//! What only shows at a real terminal.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::sandbox::{PEP9, Sandbox};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

fn size(cells: u16) -> std::num::NonZeroU16 {
    cells.try_into().unwrap()
}

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    screen: Arc<Mutex<vt100::Parser>>,
    child: Box<dyn Child + Send + Sync>,
}

impl Terminal {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(PEP9);
        command.args(arguments.split(' '));
        command.cwd(sandbox.path(""));
        command.env("TERM", "xterm");
        command.env_remove("NO_COLOR");
        let child = pair.slave.spawn_command(command).unwrap();
        let screen = Arc::new(Mutex::new(vt100::Parser::new(size(24), size(80), 0)));
        let (mut reader, shared) = (pair.master.try_clone_reader().unwrap(), screen.clone());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(len @ 1..) = reader.read(&mut buffer) {
                shared.lock().unwrap().process(&buffer[..len]);
            }
        });
        Self {
            keyboard: pair.master.take_writer().unwrap(),
            master: pair.master,
            screen,
            child,
        }
    }

    fn send(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn until(&mut self, what: &str, is_so: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let started = Instant::now();
        while !is_so(self.screen.lock().unwrap().screen()) {
            assert!(
                started.elapsed() < PATIENCE,
                "never saw {what}:\n{}",
                self.screen.lock().unwrap().screen().contents()
            );
            std::thread::sleep(Duration::from_millis(5));
        }
        self
    }

    #[track_caller]
    fn see(&mut self, words: &str) -> &mut Self {
        self.until(words, |screen| screen.contents().contains(words))
    }

    /// Waits until the screen shows `words` and ends in `prompt`.
    #[track_caller]
    fn prompted(&mut self, words: &str, prompt: &str) -> &mut Self {
        self.until(words, |screen| {
            screen.contents().contains(words) && screen.contents().trim_end().ends_with(prompt)
        })
    }

    fn exit_code(&mut self) -> u32 {
        self.child.wait().unwrap().exit_code()
    }

    fn is_restored(&mut self) -> bool {
        self.until("the ordinary screen", |screen| {
            !screen.alternate_screen() && !screen.hide_cursor()
        });
        format!("{:?}", self.master.get_termios().unwrap().local_flags).contains("ICANON")
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}

const SPIN: &str = "DECI n,d / DECO n,d / CALL spin / spin: BR spin / n: .BLOCK 2";

#[test]
fn each_prompt_appears_before_its_answer_is_typed() {
    let sandbox = Sandbox::copying("asm/hanoi.pep");
    let mut terminal = Terminal::start(&sandbox, "run p.pep");
    for (prompt, answer) in [
        ("(<16):", "2"),
        ("Source rod (1,2,3):", "1"),
        ("Destination rod (1,2,3):", "3"),
        ("(y/n):", "n"),
        ("k:", "0"),
    ] {
        terminal.prompted("", prompt).send(answer).send("\r");
    }
    assert_eq!(terminal.see("Total moves: 3").exit_code(), 0);
}

#[test]
fn ctrl_c_says_where_the_program_was() {
    let sandbox = Sandbox::with(SPIN);
    let mut running = Terminal::start(&sandbox, "run p.pep");
    assert_eq!(
        running
            .send("+007\r")
            .see("\n7")
            .send("\x03")
            .see("#1  (program) at p.pep:3")
            .exit_code(),
        130
    );
    let mut waiting = Terminal::start(&sandbox, "hanoi");
    assert_eq!(
        waiting
            .see("(<16):")
            .send("\x03")
            .see("nextChar at hanoi.pep")
            .exit_code(),
        130
    );
}

#[test]
fn the_prompt_completes_repeats_recalls_and_survives() {
    let sandbox = Sandbox::with(SPIN);
    let mut terminal = Terminal::start(&sandbox, "debug p.pep");
    terminal
        .prompted("Ready", "(pep9)")
        .send("bogus\r")
        .prompted("unknown command", "(pep9)");
    terminal
        .send("s\r")
        .prompted("", "input>")
        .send("+42\r")
        .prompted("(step 1)", "(pep9)");
    terminal
        .send("c\r")
        .see("\n42")
        .send("\x03")
        .prompted("Interrupted in spin", "(pep9)");
    terminal
        .send("bre\t sp\t\r")
        .prompted("Breakpoint 1 at p.pep:4", "(pep9)");
    terminal
        .send("\x1B[A\r")
        .prompted("Breakpoint 2 at p.pep:4", "(pep9)");
    terminal
        .send("restart\r")
        .prompted("restart\nReady", "(pep9)")
        .send("s\r")
        .prompted("", "input>")
        .send("5\r");
    terminal
        .prompted("0 -> 5", "(pep9)")
        .send("\r")
        .prompted("(step 2)", "(pep9)");
    assert_eq!(terminal.send("\x04").exit_code(), 0);
}

#[test]
fn the_full_screen_steps_both_ways_and_restores_the_terminal() {
    let sandbox = Sandbox::with(SPIN);
    let mut terminal = Terminal::start(&sandbox, "debug --tui p.pep");
    terminal
        .see(">1 DECI n,d")
        .see("s step")
        .see("Stack")
        .see("Memory");
    terminal
        .send("s")
        .see("input>")
        .send("42\r")
        .see(">2 DECO")
        .see("n        42*");
    terminal.send("r").see(">1 DECI").see("n        0*");
    terminal
        .send("\x1B[B\x1B[Bb")
        .see("* 3 CALL")
        .send("c")
        .see("*>3 CALL")
        .send("b")
        .see(" >3 CALL");
    terminal.send(":print n + 1\r").see("n + 1 = 43");
    terminal
        .send("c")
        .see("running")
        .send("\x03")
        .see("Interrupted")
        .see("#0  spin");
    for (rows, cols) in [(3, 5), (40, 140)] {
        terminal
            .screen
            .lock()
            .unwrap()
            .screen_mut()
            .set_size(size(rows), size(cols));
        terminal
            .master
            .resize(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
        terminal.see(if rows == 3 { "s ste" } else { "Tab pane" });
    }
    assert_eq!(terminal.send("q").exit_code(), 0);
    assert!(terminal.is_restored());
}

#[test]
fn the_full_screen_restores_the_terminal_when_it_is_told_to_end() {
    let sandbox = Sandbox::with(SPIN);
    let mut terminal = Terminal::start(&sandbox, "debug --tui p.pep");
    let process = terminal.see("s step").child.process_id().unwrap();
    sandbox
        .command("sh")
        .arg("-c")
        .arg(format!("kill {process}"))
        .status()
        .unwrap();
    assert_eq!(terminal.exit_code(), 130);
    assert!(terminal.is_restored());
    sandbox
        .run("debug --tui p.pep")
        .exits(2)
        .says("needs a terminal");
}

#[test]
fn the_game_has_colour() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, "hanoi play");
    terminal
        .send("1\rp\r")
        .see("Your move")
        .until("a coloured disc", |screen| {
            let mut cells =
                (0..24).flat_map(|row| (0..80).filter_map(move |column| screen.cell(row, column)));
            cells.any(|cell| cell.contents() == "=" && cell.fgcolor() != vt100::Color::Default)
        });
    assert_eq!(terminal.send("02\r").see("Congratulations").exit_code(), 0);
}

#[test]
fn every_line_that_is_pasted_or_typed_ahead_counts() {
    let sandbox = Sandbox::with("DECI n,d / DECO n,d / DECI n,d / DECO n,d / STOP / n: .BLOCK 2");
    for (start, end) in [("", ""), ("\x1B[200~", "\x1B[201~\r")] {
        let mut terminal = Terminal::start(&sandbox, "debug p.pep");
        terminal
            .prompted("Ready", "(pep9)")
            .send(&format!("{start}print 5\rcontinue\r{end}"))
            .prompted("5 = 5", "input>");
        terminal
            .send(&format!("{start}41\r42\r{end}"))
            .prompted("n 0 -> 42", "(pep9)");
    }
}

#[test]
fn restart_reloads_an_edited_program_and_keeps_its_breakpoints() {
    let sandbox = Sandbox::with("DECO 11,i / STOP");
    let mut terminal = Terminal::start(&sandbox, "debug p.pep");
    terminal
        .prompted("Ready", "(pep9)")
        .send("b 2\r")
        .prompted("Breakpoint 1", "(pep9)");
    sandbox.program("p.pep", "oops");
    terminal
        .send("run\r")
        .prompted("nothing was restarted", "(pep9)");
    sandbox.program("p.pep", "DECO 77,i / DECO 11,i / STOP");
    terminal
        .send("run\r")
        .prompted("7711\nBreakpoint 1 in (program) at p.pep:3", "(pep9)");
}

#[test]
fn the_full_screen_heeds_keys_and_signals_while_a_pipe_is_silent() {
    let sandbox = Sandbox::with(SPIN);
    sandbox.command("mkfifo").arg("pipe").status().unwrap();
    let waiting = || {
        let mut terminal = Terminal::start(&sandbox, "debug --tui p.pep -i pipe");
        terminal.see("s step").send("c").see("running");
        terminal
    };
    assert_eq!(
        waiting()
            .send("\x03")
            .see("Interrupted")
            .send("c")
            .see("running")
            .send("q")
            .exit_code(),
        0
    );
    let mut terminal = waiting();
    sandbox
        .command("kill")
        .arg(terminal.child.process_id().unwrap().to_string())
        .status()
        .unwrap();
    assert_eq!(terminal.exit_code(), 130);
}

#[test]
fn the_debugger_exits_when_its_terminal_closes_though_sighup_is_ignored() {
    let sandbox = Sandbox::with(SPIN);
    for (option, prompt) in [("", "(pep9)"), ("--tui", "quit")] {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new("sh");
        command.args([
            "-c",
            &format!("trap '' HUP; exec \"$0\" debug p.pep {option}"),
            PEP9,
        ]);
        command.cwd(sandbox.path(""));
        command.env("TERM", "xterm");
        let mut child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, mut seen, mut byte) =
            (pair.master.try_clone_reader().unwrap(), Vec::new(), [0]);
        while !seen.ends_with(prompt.as_bytes()) {
            reader.read_exact(&mut byte).unwrap();
            seen.extend(byte);
        }
        drop((reader, pair));
        let started = Instant::now();
        while child.try_wait().unwrap().is_none() {
            assert!(
                started.elapsed() < PATIENCE || child.kill().is_err(),
                "still running with `{option}`"
            );
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

#[test]
fn the_full_screen_has_a_heap_and_addresses() {
    let sandbox = Sandbox::copying("fixtures/sound/heap.pep");
    let mut terminal = Terminal::start(&sandbox, "debug --tui p.pep");
    terminal
        .see("Heap")
        .send(":until done\r")
        .see("0059 load     1")
        .see("FB8B  0,s left")
        .send("a")
        .see(" 500004 ");
}
