/// What [`Decoder::open_in`](super::Decoder::open_in) keeps from one file for the next, so that the Ogg files of one
/// encoder open several times as fast. It holds a few MiB at most. Clones share it, also between threads.
#[derive(Clone, Default)]
pub struct DecoderPool {
    #[cfg(feature = "vorbis")]
    pub(super) vorbis: super::vorbis::Spares,
}
