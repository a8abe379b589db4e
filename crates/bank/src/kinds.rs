//! The kinds of diagnostic that this crate reports. Users write these names in baselines, so they never change.

ts_sound_formats::kinds! {
    REUSED_LIST_KEY = "reused-list-key": "A key of a list is used twice, which drops the first name.";
    UNKNOWN_KEY = "unknown-key": "A section has a key that nothing reads.";
    UNKNOWN_FLAG = "unknown-flag": "Control or Type has a word that is not a flag.";
    UNKNOWN_VALUE = "unknown-value": "A value is not one of the words that its key takes.";
    UNKNOWN_SIDE = "unknown-side": "A theme names a side that the rules do not have.";
    IGNORED_DEFAULT = "ignored-default": "A key has no effect in the Defaults section.";
    COUNT_WITHOUT_FLAG = "count-without-flag": "Attack or Decay has no effect without its Control flag.";
    TOO_MANY_SAMPLES = "too-many-samples": "A sound lists more than 32 samples.";
    NO_SAMPLE_NAME = "no-sample-name": "A Sounds line names no sample.";
    COMMA_IN_LIST = "comma-in-list": "Red Alert 2 and Yuri's Revenge do not split a list at commas.";
    FRACTION_AS_PERCENT = "fraction-as-percent": "Red Alert 2 and Yuri's Revenge read a volume such as 0.5 as 0.5 %.";
    SKIPPED_SETTING = "skipped-setting": "The plug-in skips a line of ts-sound.ini.";
}
