//! Sets the `in_game` cfg on the game's platform, 32-bit Windows, and tells the linker how to make the DLL there.

#[path = "../../packaging/windows/link.rs"]
#[allow(dead_code, reason = "the rest is for the library, which can be unloaded")]
mod link;

use std::env::{VarError, var};

fn main() -> Result<(), VarError> {
    println!("cargo::rerun-if-changed=dsound.def");
    println!("cargo::rustc-check-cfg=cfg(in_game)");
    if var("CARGO_CFG_TARGET_OS")? == "windows" && var("CARGO_CFG_TARGET_ARCH")? == "x86" {
        println!("cargo::rustc-cfg=in_game");
        link::add_version_resource("ts-sound plug-in for Tiberian Sun");
        let flag = if var("CARGO_CFG_TARGET_ENV")? == "msvc" { "/DEF:" } else { "" };
        println!("cargo::rustc-cdylib-link-arg={flag}{}/dsound.def", var("CARGO_MANIFEST_DIR")?);
    }
    Ok(())
}
