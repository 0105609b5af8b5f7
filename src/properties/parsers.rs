//! No text makes a parser panic, or puts a control character into a message.

use std::ops::ControlFlow;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::TestCaseResult;

use super::{assert_harmless, obey, runs, seeded};
use crate::asm::{self, Target, object};
use crate::check::{Attention, Checker};
use crate::console::{Console, Vocabulary};
use crate::debug::{Options, Session};
use crate::diagnostic::{Diagnostic, Source};
use crate::examples::HANOI;
use crate::ide::Document;
use crate::image::{Image, Setup};

// Bars part the pieces of each language.
const SOURCE: &str = "\n|\r| |\t|a:|b:|a|b|LDWA |STOP|BR |.END|.BLOCK |.ASCII |.BURN 0xFF|\
    .ALIGN |.EQUATE |,|,i|,sfx|'|\"|\\|\\x|0x|-|2|65535|;|#a|#2d|é|€|\x1B|“|@|//|FC16|zz";
const OBJECT: &str = "00|fF|1| |\n|;|zz|ZZ|z|-|0x|é|\0";
const COMMAND: &str = "print |break |watch |set |x |list |disassemble |display |step |rs |until |\
    frame |delete |help |info |globals| |if |rod1|moves|size|solve|[|]|(|)|.|->|*|&|-|/|==|=|\
    $sp|$|0|7|65535|99999999999|0x|'|:|é|\x1B";

/// Each of these parses.
const LINES: &[&str] = &[
    "a: .EQUATE 0 ;#2d",
    "b: .EQUATE 2 ;#1c3a",
    "c: .EQUATE 0 ;#a #b",
    "d: .BLOCK 5 ;#c",
    "e: .WORD 1 ;#e",
    "f: .ASCII \"é\" ;#1c0a",
    "heap: .BLOCK 0",
    "malloc: RET",
    ".ALIGN 4",
    ".BURN 0x0040",
    ".BLOCK 65500",
    ".byte -1",
    "SUBSP 5,i ;#a #b",
    "ADDSP 2,i ;#a",
    "CALL malloc ;#c",
    "LDWA a,sfx",
    "stba d , X",
    "STRO f,d",
    "LDWX 3,i",
    "STWA b,sx",
    "BR 0",
    "  ;note",
    "",
];

/// Text made mostly of a language's own pieces, so that it gets past the first token.
fn soup(pieces: &'static str) -> impl Strategy<Value = String> {
    let pieces: Vec<&str> = pieces.split('|').collect();
    let known = select(pieces).prop_map(String::from);
    let any_characters = "(?s).{0,3}";

    let piece = prop_oneof![12 => known, 1 => any_characters];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

/// Most of `LINES`, in any order.
fn statements() -> impl Strategy<Value = String> {
    subsequence(LINES, LINES.len() - 6..=LINES.len())
        .prop_shuffle()
        .prop_map(|lines| lines.join("\n") + "\n.END")
}

fn commands() -> impl Strategy<Value = Vec<String>> {
    // A long line is nearly always refused at once.
    let shorten = |line: String| line.chars().take(line.len() % 24).collect();
    prop::collection::vec(soup(COMMAND).prop_map(shorten), 1..12)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn formatting_is_idempotent_and_keeps_the_object_code(
        text in prop_oneof![soup(SOURCE), statements()]
    ) {
        check_formatting(&text)?;
    }

    #[test]
    fn object_text_that_is_accepted_is_written_back_the_same(text in soup(OBJECT)) {
        check_object_text(&text)?;
    }

    #[test]
    fn disassembly_assembles_to_the_same_bytes(bytes in runs::program()) {
        let text = Setup::default().object(bytes.clone()).disassemble();
        prop_assert_eq!(assembled("p.pep", &text).bytes, bytes);
    }

    #[test]
    fn any_command_is_obeyed_or_refused(lines in commands()) {
        check_commands(&lines)?;
    }
}

fn check_formatting(text: &str) -> TestCaseResult {
    let format = |text: &str| asm::format("p.pep", text, &asm::Options::default());
    let bytes = put_through_every_tool(text);

    match format(text) {
        Ok(formatted) => {
            prop_assert_eq!(put_through_every_tool(&formatted), bytes);
            prop_assert_eq!(format(&formatted).unwrap(), formatted);
        }
        Err(errors) => {
            assert_harmless(&errors.to_string());
            // Of sources that assemble, only one with mixed line ends is refused.
            prop_assert!(bytes.is_none() || text.contains('\r'));
        }
    }
    Ok(())
}

fn check_object_text(text: &str) -> TestCaseResult {
    // This reader takes anything, so all that it can do wrong is to panic.
    object::read_laxly(text);

    match object::read(&Source::new("p.pepo", text)) {
        Ok(bytes) => prop_assert_eq!(object::read_laxly(&object::write(&bytes)), bytes),
        Err(errors) => assert_harmless(&errors.to_string()),
    }
    Ok(())
}

fn check_commands(lines: &[String]) -> TestCaseResult {
    let options = Options {
        max_steps: Some(1000),
        ..Options::default()
    };
    let mut session = Session::new(assembled("hanoi.pep", HANOI.text).into(), options);
    let mut console = Console::default();

    for line in lines {
        let (word_start, _) = Vocabulary::of(session.image()).complete(line);
        prop_assert!(line.is_char_boundary(word_start));

        if let Err(error) = obey(&mut console, &mut session, line) {
            assert_harmless(&Diagnostic::error(error.to_string()).to_string());
        }
    }
    Ok(())
}

fn assembled(name: &str, text: &str) -> Image {
    let (image, _warnings) = Setup::default().assemble(&Source::new(name, text)).unwrap();
    image
}

/// Lints, assembles and runs `text`, and checks every message. Gives its object code, if any.
fn put_through_every_tool(text: &str) -> Option<Vec<u8>> {
    let source = Source::new("p.pep", text);
    let document = Document::open(&source, &Setup::default()).unwrap();
    for diagnostic in document.diagnostics(&[]).shown {
        assert_harmless(&diagnostic.to_string());
    }
    assemble_as_system(&source);

    match Setup::default().assemble(&source) {
        Ok((image, warnings)) => {
            assert_harmless(&warnings.to_string());
            let image = Arc::new(image);
            run_with_checks(&image);
            Some(image.bytes.clone())
        }
        Err(error) => {
            assert_harmless(&error.to_string());
            None
        }
    }
}

fn assemble_as_system(source: &Arc<Source>) {
    let options = asm::Options {
        target: Target::System,
        ..asm::Options::default()
    };
    match asm::assemble(source, &options).unwrap().finish() {
        // A listing quotes the source as it is, so it need only be made without a panic.
        Ok((program, _warnings)) => drop(program.listing()),
        Err(errors) => assert_harmless(&errors.to_string()),
    }
}

fn run_with_checks(image: &Arc<Image>) {
    let mut checker = Checker::new(image, &[]);
    let mut machine = image.machine();
    checker.run(&mut machine, 100, &Attention::default(), &mut |sight| {
        if let Some(finding) = sight.finding {
            assert_harmless(&finding.explain(image).to_string());
        }
        ControlFlow::Continue(())
    });
}
