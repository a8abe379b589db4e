//! Making, ticking and destroying a manager.

use libc::{c_char, c_void};
use try_lock::TryLock;
use ts_sound_formats::error::Error;

use super::arguments::{Handle, In, Out, User, versioned};
use super::boundary::{self, FfiResult};
use super::host_buffers::{HostBuffers, TsBufferApi};
use super::log;
use super::result::TsResult;
use super::shared::{Gate, OutputHandle, TsSound, call_void};
use crate::driver::Config;
use crate::manager::Manager;

/// Levels for the log callback.
pub const TS_LOG_ERROR: i32 = 1;
pub const TS_LOG_WARNING: i32 = 2;
pub const TS_LOG_NOTE: i32 = 3;

/// How a manager is set up. Zero means the default in every field.
#[repr(C)]
pub struct TsSoundConfig {
    pub struct_size: u32,
    /// 8000 to 192000. The default is 48000.
    pub sample_rate: u32,
    /// The same seed and the same calls give the same choices.
    pub seed: u32,
    /// How much decoded audio is kept. The default is 64 MiB.
    pub cache_bytes: u32,
    /// The host's sound buffers. Null: the built-in mixer, read with ts_sound_render.
    pub buffers: In<TsBufferApi>,
    /// Passed to the two callbacks below.
    pub user: *mut c_void,
    /// Takes INI diagnostics, and warnings about files and buffers, in UTF-8. Null: they go to standard error.
    pub log: Option<unsafe extern "C" fn(user: *mut c_void, level: i32, message: *const c_char)>,
    /// Answers whether the player can see a TsPlace's cell. Null: every cell is revealed.
    pub is_revealed: Option<unsafe extern "C" fn(user: *mut c_void, cell: u32) -> i32>,
    /// The length of each host buffer, 600 to 2500, and so of the longest stall that a loop survives. The default is 1000.
    pub buffer_ms: u32,
    /// As ts_sound_set_channels. The default is the INI's Channels.
    pub channels: u32,
}
versioned!(TsSoundConfig, pointers from buffers to is_revealed);

impl TsSoundConfig {
    fn to_config(&self) -> Config {
        let user = User::new(self.user);
        let mut config = default_config().seed(self.seed);
        if self.sample_rate != 0 {
            config = config.sample_rate(self.sample_rate);
        }
        if self.cache_bytes != 0 {
            config = config.cache_bytes(self.cache_bytes as usize);
        }
        if self.buffer_ms != 0 {
            config = config.buffer_ms(self.buffer_ms);
        }
        if let Some(log) = self.log {
            config = config.log(log::to_host(log, user));
        }
        if let Some(is_revealed) = self.is_revealed {
            // SAFETY: as above.
            config = config.is_revealed(move |cell| unsafe { is_revealed(user.get(), cell) } != 0);
        }
        config
    }
}

fn default_config() -> Config {
    let config = Config::default();
    #[cfg(windows)]
    let config = config.log(log::to_debugger);
    config
}

fn create(host: Option<TsSoundConfig>) -> FfiResult<TsSound> {
    let buffers = host.as_ref().map_or(Ok(None), |host| HostBuffers::from_api(&host.buffers))?;
    assemble(host, |config| match buffers {
        Some(api) => Manager::with_buffers(config, api)
            .map(|(manager, refiller)| (manager, OutputHandle::Buffers(Gate::new(refiller)))),
        None => Manager::with_mixer(config).map(|(manager, mixer)| (manager, OutputHandle::Mixer(TryLock::new(mixer)))),
    })
}

/// Sets up a manager that `make` gives an output.
pub(super) fn assemble(
    host: Option<TsSoundConfig>,
    make: impl FnOnce(Config) -> Result<(Manager, OutputHandle), Error>,
) -> FfiResult<TsSound> {
    let (mut manager, output) = make(host.as_ref().map_or_else(default_config, TsSoundConfig::to_config))?;
    manager.set_channels(host.map(|host| host.channels as usize).filter(|&channels| channels != 0));
    Ok(TsSound::new(manager, output))
}

/// Makes a manager with no sounds. `config` may be null. Returns TS_OK, or TS_ERR_ARGUMENT and a null `*out`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_create(config: In<TsSoundConfig>, out: Out<Handle<TsSound>>) -> TsResult {
    boundary::result(|| out.fill("out", Handle::NULL, || Ok(Handle::new(create(config.read_unless_null("config")?)?))))
}

/// Stops everything, releases every buffer and file, and frees the manager. Does nothing with null, or from a callback.
/// Any thread, once every other call on this manager has returned: stop the audio and timer threads first.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_destroy(manager: Handle<TsSound>) {
    manager.destroy();
}

/// Moves time on: frees voices that have ended, starts plays that were waiting, decodes streams and fills buffers.
/// Call it every frame, with a millisecond clock that may start anywhere and wrap. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_tick(manager: Handle<TsSound>, now_ms: u32) -> TsResult {
    call_void(manager, |manager| manager.tick(now_ms))
}

/// Silences and freezes everything, as when the game loses the focus, or with 0 lets it go on from the same place.
/// Returns TS_OK. Any thread, and also from a callback, where it takes effect when the call in progress ends.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_paused(manager: Handle<TsSound>, paused: i32) -> TsResult {
    boundary::result(|| manager.with(|sound| sound.set_paused(paused != 0)))
}
