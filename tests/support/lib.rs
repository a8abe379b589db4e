//! A test that cannot run must show as ignored, and not as passed. Rust decides that when the test is compiled.

use std::env;

use proc_macro::{TokenStream, TokenTree};

/// Ignores the test unless all that it lists is there. `game_data` is the folder that `TS_SOUND_TEST_DATA` names, and
/// any other word is a program on the `PATH`. For example: `#[needs(game_data, ffmpeg)]`. Write it above `#[test]`.
#[proc_macro_attribute]
pub fn needs(list: TokenStream, test: TokenStream) -> TokenStream {
    // Attributes expand from the top down, so a `#[test]` above this one would never see the `#[ignore]`.
    let is_test_attribute = |token| matches!(token, TokenTree::Group(group) if group.to_string() == "[test]");
    assert!(test.clone().into_iter().any(is_test_attribute), "write this attribute above #[test]");
    let list = list.to_string().replace(' ', "");
    let Some(missing) = list.split(',').find_map(missing) else { return test };
    let ignore: TokenStream = format!("#[ignore = \"needs {missing}\"]").parse().expect("it is an attribute");
    ignore.into_iter().chain(test).collect()
}

fn missing(need: &str) -> Option<&str> {
    if need == "game_data" {
        // With `option_env!`, cargo compiles the tests again when the variable changes.
        return option_env!("TS_SOUND_TEST_DATA").is_none().then_some("TS_SOUND_TEST_DATA");
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let program = format!("{need}{}", env::consts::EXE_SUFFIX);
    (!env::split_paths(&path).any(|folder| folder.join(&program).is_file())).then_some(need)
}
