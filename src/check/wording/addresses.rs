//! Words for an access that is aimed at the wrong part of memory.

use super::{Site, Words};
use crate::asm::{Dot, Literal, Statement};
use crate::isa::{Address, Mode, Operation};
use crate::lint;

pub fn null_pointer(overwrites_code: bool) -> Words {
    let verb = if overwrites_code {
        "overwrites"
    } else {
        "uses"
    };

    Words::saying(format!(
        "the pointer is 0, so this {verb} the start of the program"
    ))
    .help("give the pointer an address first, or test it for 0 before following it")
}

pub fn heap_overrun(site: &Site, target: Address, made_by: Address) -> Words {
    let line = site.image.locate(target);
    let victim = match line.and_then(|line| line.program.label_of(line.statement)) {
        Some(name) => format!("`{name}`"),
        None => "the program".into(),
    };
    let overwritten = site.label(target, "this is overwritten");

    Words::saying(format!("the heap has grown over {victim}"))
        .related(overwritten.or_else(|| site.label(made_by, "allocated here")))
        .help("the heap grows upward from its label, so put that last, just before .END")
}

pub fn constant_as_address(site: &Site, target: Address) -> Words {
    if let Some(words) = miscounted_address(site) {
        return words;
    }

    let number = site.operand();
    let operation = site.statement().and_then(Statement::operation);
    let verb = if operation.is_some_and(Operation::stores) {
        "overwrites"
    } else {
        "uses"
    };

    Words::saying(format!(
        "`{number}` is a number, not a variable, so this {verb} whatever lies at address {target}"
    ))
    .related(site.definition())
    .help(mode_advice(site))
}

pub fn writes_code(site: &Site, target: Address) -> Words {
    let mut words = miscounted_address(site).unwrap_or_else(|| overwritten_code(site, target));

    // A program that changes itself on purpose names the place by its address or its label.
    let is_aimed = site.statement().is_some_and(|statement| {
        let is_hex = matches!(statement.operand, Some((Literal::Hex(_), _)));
        let names_code = site
            .defining_statement()
            .is_some_and(Statement::is_instruction);
        is_hex || names_code
    });
    if is_aimed {
        words.help += "; if it is meant, add the comment `;allow writes-code`";
    }
    words
}

fn overwritten_code(site: &Site, target: Address) -> Words {
    let message = match site.image.locate(target) {
        Some(line) if line.statement.address() != target => {
            let instruction = line.program.text_of(line.statement);
            format!("this store overwrites the operand of `{instruction}`")
        }
        _ => format!("this store overwrites the instruction at address {target}"),
    };
    let help = if takes_a_number_for_an_address(site) {
        mode_advice(site)
    } else {
        "check the operand, its mode, and any pointer or index".into()
    };

    Words::saying(message)
        .related(site.label(target, "this is overwritten"))
        .help(help)
}

pub fn writes_rom(site: &Site, target: Address) -> Words {
    // As an address, a negative offset is at the top of memory.
    let is_stack_offset = site.operand().starts_with('-');
    let help = if is_stack_offset {
        mode_advice(site)
    } else {
        "check the address; the output port is `charOut`".into()
    };

    Words::saying(format!(
        "address {target} is in ROM, so this store does nothing"
    ))
    .related(site.definition())
    .help(help)
}

/// Whether the operand is a constant or an offset, which mode `d` treats as an address.
fn takes_a_number_for_an_address(site: &Site) -> bool {
    let is_direct = site.statement().is_some_and(|it| it.mode == Mode::Direct);
    let is_literal = site.symbol().is_none();
    let is_equate = site
        .defining_statement()
        .is_some_and(|definition| definition.is(Dot::Equate));

    is_direct && (is_literal || is_equate)
}

fn mode_advice(site: &Site) -> String {
    let Some((model, statement)) = site.model() else {
        return String::new();
    };
    lint::mode_advice(model.program, model.flow, statement).help
}

/// For a hex address that misses the data that it was counted for.
fn miscounted_address(site: &Site) -> Option<Words> {
    let (model, statement) = site.model()?;
    let misplaced = lint::misplaced_number(model.program, model.flow, statement)?;

    let words = Words::saying(misplaced.message)
        .related(site.label(misplaced.data, "the data"))
        .help(misplaced.help);
    Some(words)
}
