//! Sets the `in_game` cfg on the one platform that the game has, and there gives the linker the exports' ordinals.

use std::env::{VarError, var};

fn main() -> Result<(), VarError> {
    println!("cargo::rerun-if-changed=dsound.def");
    println!("cargo::rustc-check-cfg=cfg(in_game)");
    if var("CARGO_CFG_TARGET_OS")? == "windows" && var("CARGO_CFG_TARGET_ARCH")? == "x86" {
        println!("cargo::rustc-cfg=in_game");
        let flag = if var("CARGO_CFG_TARGET_ENV")? == "msvc" { "/DEF:" } else { "" };
        println!("cargo::rustc-cdylib-link-arg={flag}{}/dsound.def", var("CARGO_MANIFEST_DIR")?);
    }
    Ok(())
}
