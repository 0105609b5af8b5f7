//! Errors and mistakes, as an editor shows them.

use lsp_types::{DiagnosticSeverity, DiagnosticTag, NumberOrString};

use super::buffer::Buffer;
use super::wire::{Related, ShownDiagnostic};
use crate::diagnostic::{Diagnostic, Label, Severity};
use crate::ide::{marks, may_be_unfinished};
use crate::lint::Kind;
use crate::text::visible;

pub fn shown(buffer: &Buffer, diagnostic: &Diagnostic) -> ShownDiagnostic {
    let mut message = diagnostic.message.clone();
    for advice in diagnostic.notes.iter().chain(&diagnostic.help) {
        message = format!("{message}\n{advice}");
    }

    let severity = match diagnostic.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Hint => DiagnosticSeverity::HINT,
    };
    let span = marks(diagnostic).first().map(|label| label.span);
    let is_greyed_out = diagnostic.code == Kind::UnreachableCode.name();
    let own = lsp_types::Diagnostic {
        range: buffer.range(span.unwrap_or_default()),
        severity: Some(severity),
        code: Some(NumberOrString::String(diagnostic.code.into())),
        source: Some("pep9".into()),
        message: visible(&message),
        tags: is_greyed_out.then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..Default::default()
    };

    let related = |label: &Label| Related {
        location: buffer.location(label.span),
        message: visible(&label.text),
    };
    ShownDiagnostic {
        own,
        related_information: marks(diagnostic).iter().skip(1).map(related).collect(),
        may_be_unfinished: may_be_unfinished(diagnostic, &buffer.diagnostics),
    }
}
