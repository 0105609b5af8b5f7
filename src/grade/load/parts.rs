//! Reads `parts`: one assignment of several programs, each with a
//! specification of its own.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use toml::Spanned;

use super::Loader;
use super::problem::SpecProblem;
use crate::diagnostic::Report;
use crate::grade::spec::Spec;
use crate::grade::spec_file::Text;
use crate::image::Setup;
use crate::text::visible_line;

/// Any other key would seem to apply to the parts, and would not.
const KEYS_BESIDE_PARTS: [&str; 2] = ["parts", "manual"];

impl Loader<'_> {
    pub(super) fn parts(
        &mut self,
        paths: &Spanned<Vec<Text>>,
        given: &Setup,
    ) -> Result<Vec<Spec>, Report> {
        if self.part.is_some() {
            return Err(self.error(paths.span(), SpecProblem::NestedParts));
        }
        let keys: BTreeMap<Text, IgnoredAny> =
            toml::from_str(self.source.text()).unwrap_or_default();
        if let Some(key) = keys
            .keys()
            .find(|it| !KEYS_BESIDE_PARTS.contains(&it.get_ref().as_str()))
        {
            return Err(self.error(
                key.span(),
                SpecProblem::KeyBesideParts(key.get_ref().clone()),
            ));
        }

        let mut parts: Vec<Spec> = Vec::new();
        for path in paths.get_ref() {
            let mut part = self.load_part(path, given)?;
            if part.file.is_none() {
                return Err(self.error(path.span(), SpecProblem::PartWithoutFile));
            }
            if parts
                .iter()
                .any(|it| it.part == part.part || it.file == part.file)
            {
                return Err(self.error(path.span(), SpecProblem::RepeatedPart));
            }

            let worths = part.worths().chain(&part.manuals);
            self.names.extend(worths.map(|worth| worth.name.clone()));
            self.warnings.append(&mut part.warnings);
            parts.push(part);
        }
        Ok(parts)
    }

    /// A part is named after its file, and its own paths start from that file's folder.
    fn load_part(&self, path: &Text, given: &Setup) -> Result<Spec, Report> {
        let written = path.get_ref();
        let (folder, file) = written.split_at(written.rfind(['/', '\\']).map_or(0, |at| at + 1));
        let name = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        let read = |named: &str| {
            let is_absolute = std::path::Path::new(named).has_root();
            let folder = if is_absolute { "" } else { folder };
            (self.read)(&format!("{folder}{named}"))
        };

        let source = self.source_file(path)?;
        let mut loader = Loader::new(&source, &read);
        loader.part = Some(visible_line(name));
        loader.spec(given.clone())
    }
}
