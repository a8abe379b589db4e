//! Writes the C header to `OUT_DIR`. A test fails if `include/ts_sound.h` differs, and `make header` copies it there.

#[path = "packaging/windows/link.rs"]
mod link;

use std::collections::HashMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use cbindgen::{Builder, Config, DocumentationStyle, FunctionConfig, Language, Layout, Style};

/// The files of `src/ffi` that make up the header, in its order. Each is one section.
const SECTIONS: &str = "result lifecycle sources host_files sounds settings plays playback levels places emitters \
                        output host_buffers device streams sinks speech music events worker teams";

const ENDING: &str = "#ifdef __cplusplus\n}\n#endif\n\n#endif\n";

const WIDTH: usize = 120;

fn main() -> Result<(), Box<dyn Error>> {
    link::link_library();
    write_header()
}

fn write_header() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let sections = SECTIONS.split(' ').map(|name| fs::read_to_string(format!("src/ffi/{name}.rs")));
    let sections = sections.collect::<Result<Vec<_>, _>>()?;
    let generated = run_cbindgen(&sections.concat(), &out_dir)?;
    let declarations = generated.split("\n\n").filter_map(|block| Some((c_name(block)?, block))).collect();

    let preamble = fs::read_to_string("src/ffi/preamble.h")?;
    let body: String = sections.iter().map(|source| section(source, &declarations)).collect();
    Ok(fs::write(out_dir.join("ts_sound.h"), format!("{preamble}\n{body}{ENDING}"))?)
}

fn run_cbindgen(source: &str, out_dir: &Path) -> Result<String, Box<dyn Error>> {
    let config = Config {
        language: Language::C,
        style: Style::Both,
        no_includes: true,
        usize_is_size_t: true,
        documentation_style: DocumentationStyle::C99,
        function: FunctionConfig { args: Layout::Horizontal, ..Default::default() },
        tab_width: 4,
        // `finish` wraps the lines, once they have their final length.
        line_length: usize::MAX / 2,
        ..Default::default()
    };
    let path = out_dir.join("ffi.rs");
    fs::write(&path, with_raw_pointers(&source.replace("//!", "//")))?;
    let mut generated = Vec::new();
    Builder::new().with_config(config).with_src(path).generate()?.write(&mut generated);
    Ok(String::from_utf8(generated)?)
}

/// cbindgen groups declarations by kind. This puts those of one file back in source order, under a heading.
fn section(source: &str, declarations: &HashMap<&str, &str>) -> String {
    let rule = format!("// {}\n", "=".repeat(WIDTH - 3));
    let heading = source.lines().map_while(|line| line.strip_prefix("//!"));
    let heading: String = heading.map(|line| format!("//{line}\n")).collect();
    let mut text = format!("{rule}{heading}{rule}");
    for line in source.lines() {
        if let Some(verbatim) = line.strip_prefix("//> ") {
            text.push_str(&finish(verbatim));
        } else if let Some(name) = rust_name(line) {
            text.extend(declarations[name].trim().lines().map(finish));
        } else if line.is_empty() && !text.ends_with("\n\n") {
            text.push('\n');
        }
    }
    format!("{}\n\n", text.trim_end())
}

/// The name of the public item that starts on this line.
fn rust_name(line: &str) -> Option<&str> {
    words(line.strip_prefix("pub ")?).find(|word| word.to_ascii_lowercase().starts_with("ts"))
}

/// The name that a commented C declaration declares.
fn c_name(declaration: &str) -> Option<&str> {
    let code = declaration.trim().lines().find(|line| !line.starts_with("//"))?;
    words(code).find(|word| word.starts_with("ts_")).or(words(code).find(|word| word.starts_with('T')))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
}

/// Spells `In<T>`, `Out<T>` and `Handle<T>` as the pointers that they are, since cbindgen would make a typedef of each.
fn with_raw_pointers(source: &str) -> String {
    let mut source = source.to_owned();
    for (wrapper, pointer) in [("In<", "*const "), ("Out<", "*mut "), ("Handle<", "*mut ")] {
        while let Some(start) = source.find(wrapper) {
            source.remove(start + source[start..].find('>').expect("the source compiles"));
            source.replace_range(start..start + wrapper.len(), pointer);
        }
    }
    source
}

/// Puts `TS_CALL` where MSVC wants it, which is not where cbindgen can, and wraps the declaration.
fn finish(line: &str) -> String {
    let is_declaration = line.ends_with(");") && !line.trim_start().starts_with(['/', '*']);
    if !is_declaration {
        return format!("{line}\n");
    }
    let name = line.find("(*").map(|at| at + 1).or(line.find("ts_")).unwrap_or(0);
    let line = format!("{}TS_CALL {}", &line[..name], &line[name..]).replace("struct ", "");
    let indent = " ".repeat(line.rfind('(').map_or(0, |at| at + 1));
    let mut lines = vec![String::new()];
    for part in line.split_inclusive(", ") {
        match lines.last_mut() {
            Some(last) if last.len() + part.trim_end().len() <= WIDTH => last.push_str(part),
            _ => lines.push(format!("{indent}{part}")),
        }
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}
