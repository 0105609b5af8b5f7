//! The answer to `pep9/margins`: what a listing has beside each line.

use serde::Serialize;

use crate::ide::Document;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Margins {
    pub rows: Vec<Margin>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Margin {
    pub line: u32,
    pub address: u16,
    pub code: String,
    pub depth: Option<i32>,
}

impl Margin {
    pub(in crate::protocol) fn of(document: &Document) -> Vec<Self> {
        let margins = document.margins().into_iter();
        margins
            .map(|margin| Self {
                line: margin.line,
                address: margin.address.0,
                code: margin.code,
                depth: margin.depth,
            })
            .collect()
    }
}
