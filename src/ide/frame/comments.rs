//! Reading and writing the tags in a statement's comment.

use crate::asm::{Class, Program, Statement, pieces};
use crate::diagnostic::{Edit, Span};

/// Where a comment starts in the canonical columns, counted from 0.
const COMMENT_COLUMN: usize = 29;

fn symbol_tags<'p>(program: &'p Program, statement: &Statement) -> Vec<&'p str> {
    let all = pieces(program.source.line(statement.line), &program.mnemonics);
    let tags = all
        .into_iter()
        .filter(|(class, _)| *class == Class::SymbolTag);
    tags.map(|(_, tag)| tag).collect()
}

/// Without their `#`.
pub fn tagged_names<'p>(program: &'p Program, statement: &Statement) -> Vec<&'p str> {
    let tags = symbol_tags(program, statement);
    tags.into_iter().map(|tag| &tag[1..]).collect()
}

/// Puts `tags` at the end of the comment. A new comment starts with `words`.
pub fn append(program: &Program, statement: &Statement, words: &str, tags: &str) -> Edit {
    let line = program.source.line(statement.line);
    let used = line.trim_end();
    let text = if statement.comment.is_some() {
        format!(" {tags}")
    } else {
        let padding = COMMENT_COLUMN.saturating_sub(used.chars().count()).max(1);
        format!("{};{words} {tags}", " ".repeat(padding))
    };

    let span = program.source.span_of(&line[used.len()..]);
    Edit { span, text }
}

/// Makes `names` the symbol tags of a SUBSP or an ADDSP. Other words stay.
pub fn retag(program: &Program, statement: &Statement, verb: &str, names: &[&str]) -> Vec<Edit> {
    let written: Vec<String> = names.iter().map(|name| format!("#{name}")).collect();
    let old = symbol_tags(program, statement);
    let Some((first, others)) = old.split_first() else {
        return vec![append(program, statement, verb, &written.join(" "))];
    };

    let mut edits = vec![Edit {
        span: program.source.span_of(first),
        text: written.join(" "),
    }];
    for tag in others {
        let Span { start, end } = program.source.span_of(tag);
        let before = program.source.text()[..start as usize].trim_end_matches([' ', '\t']);
        let start = before.len() as u32;
        edits.push(Edit {
            span: Span { start, end },
            text: String::new(),
        });
    }
    edits
}
