//! The kinds of diagnostic that this crate reports. Users write these names in baselines, so they never change.

ts_sound_formats::kinds! {
    // The sound list.
    NO_SOUNDS = "no-sounds": "The sound list has no sounds.";
    FALSE_COMMENT = "false-comment": "An entry behind // or # still lists its sound.";
    UNLISTED_SECTION = "unlisted-section": "A section is not in its list, so it defines nothing.";
    REPEATED_KEY = "repeated-key": "A key is given twice in one file.";
    TINY_VOLUME = "tiny-volume": "A volume such as 1.5 is a percentage, not a factor.";
    INEFFECTIVE_KEY = "ineffective-key": "A key has no effect without a flag, or beside another key.";
    INEFFECTIVE_FLAG = "ineffective-flag": "A Control flag has no effect.";
    ZERO_VOLUME = "zero-volume": "A sound has a volume of 0.";
    SHORT_DELAY = "short-delay": "A delay is in milliseconds, and too short to hear.";
    HEARD_NOWHERE = "heard-nowhere": "A sound's Type excludes every cell.";
    NO_BODY = "no-body": "The attack and decay counts leave no body sample.";
    UNPLAYED_SAMPLES = "unplayed-samples": "Only the first of several samples is ever played.";
    UNUSED_SOUND = "unused-sound": "Nothing in the mod plays a sound.";

    // Rules, art, maps and team scripts.
    UNLISTED_SOUND = "unlisted-sound": "A key or an action names a sound that is not listed.";
    UNLISTED_THEME = "unlisted-theme": "A map names a theme that is not listed.";
    UNLISTED_SPEECH = "unlisted-speech": "A map names a speech line that is not listed.";
    UNKNOWN_ID = "unknown-id": "An action or a script step has an id past the end of its list.";
    ACTION_PARAMETER = "action-parameter": "An action's parameter is of a kind that the engine does not read.";
    MISPLACED_KEY = "misplaced-key": "A sound key is in a type of section that does not read it.";
    WRONG_CASE = "wrong-case": "A key or a header is not read because of its letter case.";
    LIST_TOO_LONG = "list-too-long": "A list of sounds is cut at 127 characters.";
    TOO_FEW_SOUNDS = "too-few-sounds": "CreditTicks has fewer than two sounds.";
    UNOWNED_LOOP = "unowned-loop": "An endless loop plays one cycle, because no object owns it.";

    // Ids.
    SHIFTED_ID = "shifted-id": "An edit to a list has moved the ids that maps store.";
    CHANGED_ID = "changed-id": "An id in a map or a script now plays something else.";
    ENGINE_IDS = "engine-ids": "Two engines give a sound different ids.";
    PARTIAL_COMPARISON = "partial-comparison": "The older list was compared without its base file.";

    // Engines.
    IGNORED_KEY = "ignored-key": "The engine does not read a key or a section.";
    IGNORED_ACTION = "ignored-action": "The engine does not have a trigger action.";
    IGNORED_FILE = "ignored-file": "The engine does not read an INI file.";
    READ_DIFFERENTLY = "read-differently": "The engine gives a value another meaning than ts-sound does.";
    NAME_TOO_LONG = "name-too-long": "A listed name is cut at 31 characters.";
    FILE_ENCODING = "file-encoding": "A file is UTF-16, or its byte order mark hides a header.";
    SILENT_ANNOUNCEMENTS = "silent-announcements": "EVA.INI leaves out lines that the game asks for.";

    // Audio files.
    MISSING_SAMPLE = "missing-sample": "A sound's sample is missing.";
    MISSING_STREAM = "missing-stream": "The file of a theme or a speech line is missing.";
    PERHAPS_STOCK = "perhaps-stock": "Files were not found, and may be in the game's own archives.";
    DAMAGED_AUDIO = "damaged-audio": "An audio file does not decode, or is cut short.";
    UNPLAYABLE_AUDIO = "unplayable-audio": "The engine cannot find or play an audio file as it is.";
    HIDDEN_FILE = "hidden-file": "A loose file is not played, because another has its name.";
    UNLISTED_MUSIC = "unlisted-music": "A music file is in no theme list.";
    SILENT_SAMPLE = "silent-sample": "A sample is silent.";
    CLIPPED_SAMPLE = "clipped-sample": "A sample is clipped.";
    LOOP_CLICK = "loop-click": "A loop clicks where its end meets its start.";
    UNEVEN_VARIANTS = "uneven-variants": "The samples that a sound chooses from differ by 12 dB or more.";
    QUIET_SOUND = "quiet-sound": "A sound plays 18 dB or more below the median of the mod's sounds.";
    LATE_START = "late-start": "A sample starts with 300 ms of silence, or a weapon's with 150 ms.";
}
