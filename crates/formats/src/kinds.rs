//! The kinds of diagnostic that this crate reports. Users write these names in baselines, so they never change.

/// Declares a constant [`Kind`](crate::ini::Kind) for each line, and `ALL`, which lists them.
#[macro_export]
macro_rules! kinds {
    ($($constant:ident = $name:literal: $about:literal;)*) => {
        $(
            #[doc = $about]
            pub const $constant: $crate::ini::Kind = $crate::ini::Kind { name: $name, about: $about };
        )*
        /// Every kind of this module.
        pub const ALL: &[$crate::ini::Kind] = &[$($constant),*];
    };
}

kinds! {
    LINE_TOO_LONG = "line-too-long": "A line is over the size limit and is skipped.";
    UNCLOSED_HEADER = "unclosed-header": "A section header has no closing bracket.";
    UNOPENED_HEADER = "unopened-header": "A section header has no opening bracket.";
    MISSING_KEY = "missing-key": "A line has nothing before its equals sign.";
    MISSING_EQUALS = "missing-equals": "A line has no equals sign.";
    OUTSIDE_SECTION = "outside-section": "A line is above the first section header.";
    UNTERMINATED_LINE = "unterminated-line": "The last line has no line break, so the original game drops it.";
    NOT_A_NUMBER = "not-a-number": "A key that takes a number has none.";
    TRAILING_TEXT = "trailing-text": "A part of a value is not read.";
    OUT_OF_RANGE = "out-of-range": "A number is outside the range of its key.";
    TOO_MANY_DIAGNOSTICS = "too-many-diagnostics": "Further diagnostics were left out.";
    MISSING_INCLUDE = "missing-include": "An included file or a base file is missing.";
    UNREADABLE_INCLUDE = "unreadable-include": "An included file or a base file cannot be read.";
    CIRCULAR_INCLUDE = "circular-include": "A file includes itself, directly or through others.";
    MISSING_PARENT = "missing-parent": "A section inherits from one that does not exist.";
    CIRCULAR_INHERITANCE = "circular-inheritance": "A section inherits from itself, directly or through others.";
    INACTIVE_DIRECTIVE = "inactive-directive": "The engine does not follow this form of include or inheritance.";
    BAD_SEARCH_PATH = "bad-search-path": "A folder in SearchPaths cannot be used.";
    UNREADABLE_FILE = "unreadable-file": "An archive or an INI file cannot be read.";
    INDEX_WITHOUT_BAG = "index-without-bag": "An .idx file has no .bag file beside it.";
    ARCHIVE_FOR_OTHER_GAME = "archive-for-other-game": "An archive's names are hashed for an older game.";
    UNCLEAR_GAME = "unclear-game": "The files do not show which game the sound list is for.";
}
