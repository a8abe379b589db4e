//! How the DLLs are linked. The build scripts of the library and of the plug-in both include this file.
//!
//! `rustc-link-arg` reaches only the package's own targets. `rustc-cdylib-link-arg` would also reach its users' DLLs.

use std::env;
use std::path::PathBuf;

use winresource::{VersionInfo, WindowsResource};

const VFT_DLL: u64 = 2;

fn target(key: &str) -> String {
    env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default()
}

/// Adds the version that Explorer shows under Properties.
pub fn add_version_resource(description: &str) {
    if target("OS") != "windows" {
        return;
    }
    let mut resource = WindowsResource::new();
    resource.set("ProductName", "ts-sound").set("FileDescription", description);
    resource.set("LegalCopyright", env!("CARGO_PKG_LICENSE")).set_version_info(VersionInfo::FILETYPE, VFT_DLL);
    if let Err(error) = resource.compile() {
        println!("cargo::warning=the DLL has no version resource, because the resource compiler failed: {error}");
    }
}

/// Everything that `ts_sound.dll` needs from the linker.
pub fn link_library() {
    add_version_resource(env!("CARGO_PKG_DESCRIPTION"));
    match [target("OS"), target("ENV"), target("ABI")].each_ref().map(String::as_str) {
        ["windows", "gnu", ""] => clean_up_on_unload(),
        ["windows", "msvc", _] => separate_debug_information(),
        _ => {}
    }
}

/// Links `dll_main.c`, which explains what would leak without it.
fn clean_up_on_unload() {
    const SOURCE: &str = "packaging/windows/dll_main.c";
    println!("cargo::rerun-if-changed={SOURCE}");
    let objects = match cc::Build::new().file(SOURCE).try_compile_intermediates() {
        Ok(objects) => objects,
        // rustup's own MinGW can link, but has no C compiler.
        Err(error) => return println!("cargo::warning=each load of the DLL will leak TLS indices: {error}"),
    };
    let wrapped = match target("ARCH").as_str() {
        "x86" => "DllMain@12 TlsAlloc@0 GetProcessHeap@0 _imp__CreateSemaphoreW@16",
        _ => "DllMain TlsAlloc GetProcessHeap",
    };
    for object in objects {
        println!("cargo::rustc-link-arg={}", object.display());
    }
    for function in wrapped.split(' ') {
        println!("cargo::rustc-link-arg=-Wl,--wrap={function}");
    }
    for library in ["mingw32", "mingwex", "kernel32"] {
        println!("cargo::rustc-link-arg=-l{library}");
    }
}

/// With MSVC, the command `ts-sound` and the library `ts_sound` would both write `ts_sound.pdb`.
fn separate_debug_information() {
    // `OUT_DIR` is `build/PACKAGE/out` inside the folder that the command goes to, where a debugger will look.
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let folder = out_dir.ancestors().nth(3).unwrap_or(&out_dir);
    println!("cargo::rustc-link-arg-bins=/PDB:{}", folder.join("ts-sound.pdb").display());
}
