//! Making, ticking and destroying a manager.

use std::ffi::CString;

use libc::{c_char, c_void};
use try_lock::TryLock;
use ts_sound_formats::error::Error;
use ts_sound_formats::ini::Severity;

use super::arguments::{In, Out, User, versioned};
use super::boundary::{self, Answer};
use super::host_buffers::{HostBuffers, TsBufferApi};
use super::result::TsResult;
use super::shared::{Gate, OutputHandle, TsSound, tell};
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
        let mut config = Config::default().seed(self.seed);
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
            config = config.log(move |severity, message| {
                let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
                // SAFETY: the host's own callback, with the arguments that the header promises.
                unsafe { log(user.get(), log_level(severity), message.as_ptr()) }
            });
        }
        if let Some(is_revealed) = self.is_revealed {
            // SAFETY: as above.
            config = config.is_revealed(move |cell| unsafe { is_revealed(user.get(), cell) } != 0);
        }
        config
    }
}

fn log_level(severity: Severity) -> i32 {
    match severity {
        Severity::Error => TS_LOG_ERROR,
        Severity::Warning => TS_LOG_WARNING,
        _ => TS_LOG_NOTE,
    }
}

fn create(host: Option<TsSoundConfig>) -> Answer<TsSound> {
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
) -> Answer<TsSound> {
    let (mut manager, output) = make(host.as_ref().map_or_else(Config::default, TsSoundConfig::to_config))?;
    manager.set_channels(host.map(|host| host.channels as usize).filter(|&channels| channels != 0));
    Ok(TsSound::new(manager, output))
}

/// Makes a manager with no sounds. `config` may be null. Returns TS_OK, or TS_ERR_ARGUMENT and a null `*out`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_create(config: In<TsSoundConfig>, out: Out<Out<TsSound>>) -> TsResult {
    boundary::result(|| {
        out.fill("out", Out::boxed(None), || Ok(Out::boxed(Some(create(config.read_unless_null("config")?)?))))
    })
}

/// Stops everything, releases every buffer and file, and frees the manager. Does nothing with null, or from a callback.
/// Any thread, once every other call on this manager has returned: stop the audio and timer threads first.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_destroy(manager: Out<TsSound>) {
    if !manager.is_null() && boundary::result(|| manager.get("manager")?.check_not_in_callback()) == 0 {
        boundary::result(|| manager.get("manager")?.shut_down());
        boundary::value((), || {
            drop(manager.into_box());
            Ok(())
        });
    }
}

/// Moves time on: frees voices that have ended, starts plays that were waiting, decodes streams and fills buffers.
/// Call it every frame, with a millisecond clock that may start anywhere and wrap. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_tick(manager: Out<TsSound>, now_ms: u32) -> TsResult {
    tell(manager, |manager| manager.tick(now_ms))
}

/// Silences and freezes everything, as when the game loses the focus, or with 0 lets it go on from the same place.
/// Returns TS_OK. Any thread, and also from a callback, where it takes effect when the call in progress ends.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_set_paused(manager: Out<TsSound>, paused: i32) -> TsResult {
    boundary::result(|| manager.get("manager")?.set_paused(paused != 0))
}
