//! No text makes a parser panic, or puts a control character into a message.

use proptest::prelude::*;
use proptest::sample::select;

use super::{assert_harmless, obey, seeded};
use crate::asm::{self, Target, object};
use crate::check::{Attention, Checker};
use crate::console::{Console, Vocabulary};
use crate::debug::{Options, Session};
use crate::diagnostic::Source;
use crate::ide::Document;
use crate::image::Setup;

/// Text made mostly of the pieces between the bars, so that it gets past the first token.
fn soup(pieces: &'static str) -> impl Strategy<Value = String> {
    let piece = prop_oneof![12 => select(pieces.split('|').collect::<Vec<_>>()).prop_map(String::from), 1 => "(?s).{0,3}"];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

const SOURCE: &str = "\n|\r| |\t|a:|b:|a|b|LDWA |STOP|BR |.END|.BLOCK |.ASCII |.BURN 0xFF|.ALIGN |.EQUATE |,|,i|,sfx|'|\"|\\|\\x|0x|-|2|\
    65535|;|#a|#2d|é|€|\x1B|“|@|//|FC16|zz";

/// Lines that each parse, in any order.
fn statements() -> impl Strategy<Value = String> {
    let lines = "a: .EQUATE 0 ;#2d|b: .EQUATE 2 ;#1c3a|c: .EQUATE 0 ;#a #b|d: .BLOCK 5 ;#c|e: .WORD 1 ;#e|f: .ASCII \"é\" ;#1c0a|\
        heap: .BLOCK 0|malloc: RET|.ALIGN 4|.BURN 0x0040|.BLOCK 65500|.byte -1|SUBSP 5,i ;#a #b|ADDSP 2,i ;#a|CALL malloc ;#c|\
        LDWA a,sfx|stba d , X|STRO f,d|LDWX 3,i|STWA b,sx|BR 0|  ;note|";
    let lines: Vec<&str> = lines.split('|').collect();
    let all = lines.len();
    prop::sample::subsequence(lines, all - 6..=all)
        .prop_shuffle()
        .prop_map(|lines| lines.join("\n") + "\n.END")
}

const COMMAND: &str = "print |break |watch |set |x |list |disassemble |display |step |rs |until |frame |delete |help |info |globals| |\
    if |rod1|moves|size|solve|[|]|(|)|.|->|*|&|-|/|==|=|$sp|$|0|7|65535|99999999999|0x|'|:|é|\x1B";

fn assemble_and_run(text: &str) -> Option<Vec<u8>> {
    let source = Source::new("p.pep", text);
    Document::open(&source, &Setup::default())
        .unwrap()
        .diagnostics(&[])
        .shown
        .iter()
        .for_each(|it| assert_harmless(&it.to_string()));
    let system = asm::assemble(
        &source,
        &asm::Options {
            target: Target::System,
            ..Default::default()
        },
    )
    .unwrap()
    .finish();
    _ = system
        .map(|(program, _)| program.listing())
        .map_err(|errors| assert_harmless(&errors.to_string()));
    let (image, warnings) = Setup::default()
        .assemble(&source)
        .map_err(|error| assert_harmless(&error.to_string()))
        .ok()?;
    assert_harmless(&warnings.to_string());
    let image = std::sync::Arc::new(image);
    Checker::new(&image, &[]).run(
        &mut image.machine(),
        100,
        &Attention::default(),
        &mut |sight| {
            sight
                .finding
                .inspect(|finding| assert_harmless(&finding.explain(&image).to_string()));
            std::ops::ControlFlow::Continue(())
        },
    );
    Some(image.bytes.clone())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn formatting_is_idempotent_and_keeps_the_object_code(text in prop_oneof![soup(SOURCE), statements()]) {
        let bytes = assemble_and_run(&text);
        match asm::format("p.pep", &text, &Default::default()) {
            Ok(formatted) => {
                prop_assert_eq!(assemble_and_run(&formatted), bytes);
                prop_assert_eq!(asm::format("p.pep", &formatted, &Default::default()).unwrap(), formatted);
            }
            Err(errors) => {
                assert_harmless(&errors.to_string());
                prop_assert!(bytes.is_none() || text.contains('\r'));
            }
        }
    }

    #[test]
    fn object_text_that_is_accepted_is_written_back_the_same(text in soup("00|fF|1| |\n|;|zz|ZZ|z|-|0x|é|\0")) {
        object::read_laxly(&text);
        match object::read(&Source::new("p.pepo", &text)) {
            Ok(bytes) => prop_assert_eq!(object::read_laxly(&object::write(&bytes)), bytes),
            Err(errors) => assert_harmless(&errors.to_string()),
        }
    }

    #[test]
    fn disassembly_assembles_to_the_same_bytes(bytes in super::runs::program()) {
        let source = Setup::default().object(bytes.clone()).disassemble();
        prop_assert_eq!(Setup::default().assemble(&Source::new("p.pep", &source)).unwrap().0.bytes, bytes);
    }

    #[test]
    fn any_command_is_obeyed_or_refused(lines in prop::collection::vec(soup(COMMAND).prop_map(shorten), 1..12)) {
        let (image, _) = Setup::default().assemble(&Source::new("hanoi.pep", crate::examples::HANOI.text)).unwrap();
        let options = Options { max_steps: Some(1000), ..Options::default() };
        let (mut console, mut session) = (Console::default(), Session::new(image.into(), options));
        for line in lines {
            prop_assert!(line.is_char_boundary(Vocabulary::of(session.image()).complete(&line).0));
            if let Err(error) = obey(&mut console, &mut session, &line) {
                assert_harmless(&crate::diagnostic::Diagnostic::error(error.to_string()).to_string());
            }
        }
    }
}

/// A long line is nearly always refused at once.
fn shorten(line: String) -> String {
    line.chars().take(line.len() % 24).collect()
}
