//! Writes the C header to `OUT_DIR`. A test fails if `include/ts_sound.h` differs, and `make header` copies it there.

use std::error::Error;
use std::{env, fs, path::PathBuf};

use cbindgen::{Builder, Config, DocumentationStyle, FunctionConfig, Language, Layout, SortKey, Style};

/// The files of `src/ffi` that make up the header, in its order.
const TOPICS: [&str; 17] = [
    "result",
    "host_buffers",
    "lifecycle",
    "device",
    "host_files",
    "sources",
    "sounds",
    "plays",
    "output",
    "levels",
    "events",
    "places",
    "streams",
    "speech",
    "music",
    "worker",
    "teams",
];

const WIDTH: usize = 120;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    note_what_tests_have();
    // Tests give it to `cc`, to build the C harnesses.
    println!("cargo::rustc-env=TS_SOUND_TARGET={}", env::var("TARGET")?);
    keep_debug_information_apart()?;

    let config = Config {
        header: Some(fs::read_to_string("src/ffi/preamble.h")?),
        trailer: Some("#endif".into()),
        language: Language::C,
        style: Style::Both,
        sort_by: SortKey::None,
        no_includes: true,
        cpp_compat: true,
        usize_is_size_t: true,
        documentation_style: DocumentationStyle::C99,
        function: FunctionConfig { args: Layout::Horizontal, ..Default::default() },
        tab_width: 4,
        // `finish` wraps the lines, once they have their final length.
        line_length: usize::MAX / 2,
        ..Default::default()
    };

    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let topics: String =
        TOPICS.map(|topic| fs::read_to_string(format!("src/ffi/{topic}.rs"))).into_iter().collect::<Result<_, _>>()?;
    let source =
        format!("/// The sound manager.\npub struct TsSound;\n{}", with_raw_pointers(&topics.replace("//!", "//")));
    fs::write(out_dir.join("ffi.rs"), source)?;

    let mut header = Vec::new();
    Builder::new().with_config(config).with_src(out_dir.join("ffi.rs")).generate()?.write(&mut header);
    let header = String::from_utf8(header)?.replace("\n\n#define", "\n#define");
    let header: String = header.lines().map(finish).collect();
    Ok(fs::write(out_dir.join("ts_sound.h"), header)?)
}

/// A test shows as ignored where the game's own files or a program that it needs are absent.
fn note_what_tests_have() {
    println!("cargo::rerun-if-env-changed=TS_SOUND_TEST_DATA");
    let path = env::var_os("PATH").unwrap_or_default();
    let has = |program: &str| env::split_paths(&path).any(|folder| folder.join(program).is_file());
    for (name, is_there) in [
        ("game_data", env::var_os("TS_SOUND_TEST_DATA").is_some()),
        ("pulseaudio", has("pulseaudio") && has("parec")),
        ("sdl2", has("sdl2-config")),
    ] {
        if is_there {
            println!("cargo::rustc-cfg={name}");
        }
    }
}

/// With MSVC, the command `ts-sound` and the library `ts_sound` would both write `ts_sound.pdb`.
fn keep_debug_information_apart() -> Result<(), Box<dyn Error>> {
    if env::var("CARGO_CFG_TARGET_ENV")? == "msvc" {
        // `OUT_DIR` is `build/PACKAGE/out` in the folder that the command goes to, where a debugger will look.
        let out_dir = PathBuf::from(env::var("OUT_DIR")?);
        let folder = out_dir.ancestors().nth(3).unwrap_or(&out_dir);
        println!("cargo::rustc-link-arg-bins=/PDB:{}", folder.join("ts-sound.pdb").display());
    }
    Ok(())
}

/// Spells `In<T>` and `Out<T>` as the pointers that they are, since cbindgen would make a typedef of each.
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
