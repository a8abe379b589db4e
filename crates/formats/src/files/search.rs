//! Choosing among the copies of a file.

use super::name::is_plain;
use super::sources::{Opened, SourceId, Sources};
use super::target::Target;
use crate::decode::{EXTENSIONS, Sample};
use crate::error::{Error, ErrorKind, Result};
use crate::reader::{FileReader, Window, unreadable};

const VINIFERA_EXTENSIONS: [&str; 5] = [".FLAC", ".WAV", ".OGG", ".MP3", ".AUD"];

impl Sources {
    /// Reads the first copy of a file into memory. Fails if it is larger than `limit` bytes.
    pub fn read(&self, file_name: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        let Some(copy) = self.copies(file_name).next().transpose()? else { return Ok(None) };
        read_whole(copy.reader, limit).map(Some).map_err(|error| error.about(copy.label))
    }

    /// The sample called `name`, and the label of the file that it is from.
    pub fn read_sample(&self, name: &str, warn: &mut dyn FnMut(String)) -> Result<(Sample, String)> {
        let ((sample, warning), label) =
            self.first_decoded(name, warn, |copy| Ok((Sample::decode(copy.reader)?, copy.label)))?;
        if let Some(warning) = warning {
            warn(format!("{label}: {warning}"));
        }
        Ok((sample, label))
    }

    /// Returns whether `source` may have a file for the sample called `name`. No file is opened, so a file layer is
    /// assumed to have it.
    pub fn provides(&self, source: SourceId, name: &str) -> bool {
        sample_file_names(name).iter().any(|file_name| self.may_have(source, file_name))
    }

    /// Finds the first file for the sample or stream called `name` that `decode` accepts. Each extension is tried in
    /// all sources before the next extension.
    ///
    /// `warn` is called for each copy that was skipped. If no copy is accepted, the first copy's error is returned.
    pub fn first_decoded<T>(
        &self,
        name: &str,
        warn: &mut dyn FnMut(String),
        mut decode: impl FnMut(Opened) -> Result<T>,
    ) -> Result<T> {
        let file_names = self.sample_file_names(name);
        let mut failures = Vec::new();
        for copy in file_names.iter().flat_map(|file_name| self.copies(file_name)) {
            let decoded = copy.and_then(|copy| {
                let label = copy.label.clone();
                decode(copy).map(|decoded| (decoded, label.clone())).map_err(|error| error.about(label))
            });
            match decoded {
                Ok((decoded, label)) => {
                    failures.iter().for_each(|failure| warn(format!("{failure}; using {label} instead")));
                    return Ok(decoded);
                }
                Err(failure) => failures.push(failure),
            }
        }
        Err(failures.into_iter().next().unwrap_or_else(|| self.not_found(name, &file_names)))
    }

    /// The files that the sample or stream called `name` is looked for as, in the order of the mounted game's engine.
    pub fn sample_file_names(&self, name: &str) -> Vec<String> {
        let is_vinifera = self.layout().target == Some(Target::Vinifera);
        with_extensions(name, if is_vinifera { VINIFERA_EXTENSIONS } else { EXTENSIONS })
    }

    fn not_found(&self, name: &str, file_names: &[String]) -> Error {
        let hint = match file_names.iter().find_map(|file_name| self.misfiled(file_name)) {
            Some(warning) => format!(" (it is in {})", warning.message),
            None if is_plain(name) => String::new(),
            None => " (only a plain file name is looked for in folders)".into(),
        };
        ErrorKind::NotFound.because(format_args!("no source has any of {}{hint}", file_names.join(", ")))
    }
}

fn read_whole(reader: Box<dyn FileReader>, limit: usize) -> Result<Vec<u8>> {
    const MIB: usize = 1 << 20;
    let mut file = Window::whole(reader).map_err(unreadable)?;
    if file.len() > limit as u64 {
        let limit = if limit.is_multiple_of(MIB) { format!("{} MiB", limit / MIB) } else { format!("{limit} bytes") };
        return Err(ErrorKind::TooLarge.because(format_args!("{} bytes is over the limit of {limit}", file.len())));
    }
    file.bytes_at(0, limit).map_err(unreadable)
}

/// The files that the sample or stream called `name` may be.
pub fn sample_file_names(name: &str) -> Vec<String> {
    with_extensions(name, EXTENSIONS)
}

fn with_extensions(name: &str, extensions: [&str; 5]) -> Vec<String> {
    let upper_case = name.to_ascii_uppercase();
    let as_it_is = extensions.iter().any(|extension| upper_case.ends_with(extension)).then(|| name.to_owned());
    as_it_is.into_iter().chain(extensions.map(|extension| format!("{name}{extension}"))).collect()
}
