//! The keys of rules and art that name sounds.

use std::collections::HashMap;

use ts_sound_formats::ini::fold;

use super::types::Kind::{self, *};

const TECHNOS: &[Kind] = &[Infantry, Vehicle, Aircraft, Building];
const OBJECTS: &[Kind] = &[Infantry, Vehicle, Aircraft, Building, Terrain, Overlay, Smudge, VoxelAnimation];
const ANIMATIONS: &[Kind] = &[Animation, VoxelAnimation];

/// Sections of these kinds have these keys. A key with a `*` takes a list, and `#` stands for a number.
type Keys = (&'static [Kind], &'static str);

const BOTH_GAMES: &[Keys] = &[
    (
        &[AudioVisual],
        "BuildingDrop BuildingSlam ChuteSound CloakSound Construction CreditTicks* DeploySound DigSound GameClosed \
         GameForming GateDown GateUp GenericBeep GenericClick GuardSound IceCrackSounds* IncomingMessage \
         OptionsChanged PlayerJoined PlayerLeft RadarOff RadarOn ScatterSound ScoldSound SellSound StopSound \
         SystemError TeslaCharge TeslaZap",
    ),
    (&[CrateRules], "HealCrateSound"),
    (OBJECTS, "CrushSound"),
    (TECHNOS, "AuxSound1 AuxSound2 VoiceAttack* VoiceDie* VoiceFeedback* VoiceMove* VoiceSelect*"),
    (&[Infantry], "VoiceComment*"),
    (&[Weapon], "Report*"),
    (ANIMATIONS, "StartSound"),
    (&[Animation], "Report"),
];

const TIBERIAN_SUN: &[Keys] = &[
    (&[AudioVisual], "BlowupSound CrumbleSound LightningSound"),
    (&[Levitation], "PropulsionSoundEffect*"),
    (&[Building], "DeploySound UndeploySound"),
    (ANIMATIONS, "BounceSound ExpireSound"),
];

const VINIFERA: &[Keys] = &[
    (
        TECHNOS,
        "CloakSound EnterTransportSound LeaveTransportSound UncloakSound VoiceCapture* VoiceDeploy* VoiceEnter* \
         VoiceHarvest*",
    ),
    (&[Building], "GateDownSound GateUpSound"),
    (ANIMATIONS, "StopSound"),
];

const YURIS_REVENGE: &[Keys] = &[
    (
        &[AudioVisual],
        "ActivateSound AddPlanningModeCommandSound AirstrikeAbortSound AirstrikeAttackVoice BaseUnderAttackSound \
         BombAttachSound BombTickingSound BuildingAbandonedSound BuildingDamageSound BuildingDieSound \
         BuildingGarrisonedSound BuildingRepairedSound BunkerWallsDownSound BunkerWallsUpSound CheerSound \
         ChronoInSound ChronoOutSound CrateArmourSound CrateFireSound CrateMoneySound CratePromoteSound \
         CrateRevealSound CrateSpeedSound CrateUnitSound CreateAircraftSound CreateInfantrySound CreateUnitSound \
         DeactivateSound DefaultChronoSound DiskLaserChargeUp EndPlanningModeSound EnterBioReactorSound \
         EnterGrinderSound ExecutePlanSound GeneticMutatorActivateSound GUIBuildSound GUICheckboxSound GUICloseSound \
         GUIComboCloseSound GUIComboOpenSound GUIMainButtonSound GUIMoveInSound GUIMoveOutSound GUIOpenSound \
         GUITabSound IFVTransformSound ImpactLandSound ImpactWaterSound LeaveBioReactorSound LeaveGrinderSound \
         LetsDoTheTimeWarpInAgain LetsDoTheTimeWarpOutAgain LightningSounds* MasterMindOverloadDeathSound \
         MessageCharTyped MindClearedSound MovieOff MovieOn PlaceBeaconSound PsychicDominatorActivateSound \
         PsychicRevealActivateSound PsychicSensorDetectSound RepairBridgeSound ScoreAnimSound ShellButtonSlideSound \
         SinkingSound SlaveMinerDeploySound SlaveMinerUndeploySound SlavesFreeSound SpyPlaneCamera \
         SpySatActivationSound SpySatDeactivationSound StartPlanningModeSound StormSound UpgradeEliteSound \
         UpgradeVeteranSound VoiceIFVRepair YuriMindControlSound",
    ),
    (OBJECTS, "AmbientSound"),
    (
        TECHNOS,
        "ActivateSound ChronoInSound ChronoOutSound CrashingSound CreateSound DamageSound DeactivateSound DeploySound \
         DieSound* EnterBioReactorSound EnterGrinderSound EnterTransportSound ImpactLandSound ImpactWaterSound \
         LeaveBioReactorSound LeaveGrinderSound LeaveTransportSound MindClearedSound MoveSound* SinkingSound \
         TurretRotateSound UndeploySound VoiceCapture VoiceCrashing VoiceDeploy VoiceEnter VoiceFalling VoiceHarvest \
         VoicePrimaryEliteWeaponAttack VoicePrimaryWeaponAttack VoiceSecondaryEliteWeaponAttack \
         VoiceSecondaryWeaponAttack VoiceSelectDeactivated* VoiceSelectEnslaved* VoiceSinking VoiceSpecialAttack* \
         VoiceUndeploy",
    ),
    (&[Infantry], "EnterWaterSound LeaveWaterSound"),
    (&[Building], "BuildupSound CreateUnitSound NotWorkingSound PackupSound UnitEnterSound UnitExitSound WorkingSound"),
    (&[Weapon], "DownReport*"),
    (&[SuperWeapon], "SpecialSound StartSound"),
    (ANIMATIONS, "StopSound"),
];

const ARES_AND_PHOBOS: &[Keys] = &[
    (&[AudioVisual], "DecloakSound"),
    (
        TECHNOS,
        "CloakSound DecloakSound DigInSound DigOutSound Overload.DeathSound PassengerDeletion.ReportSound \
         Promote.EliteSound Promote.VeteranSound SellSound SlavesFreeSound VehicleThief.EnterSound \
         VehicleThief.LeaveSound VoiceAirstrikeAbort VoiceAirstrikeAttack VoiceCreated VoiceEliteWeapon#Attack \
         VoiceIFVRepair VoicePickup VoiceWeapon#Attack",
    ),
    (
        &[Building],
        "BuildingRepairedSound BunkerWallsDownSound BunkerWallsUpSound GateDownSound GateUpSound Grinding.Sound \
         SlamSound",
    ),
    (&[Terrain], "CrumblingSound DestroySound"),
    (&[Weapon], "IvanBomb.AttachSound IvanBomb.TickingSound"),
    (&[SuperWeapon], "Lightning.Sounds* SW.ActivationSound SW.Sound"),
    (&[Animation], "DetachedReport"),
];

/// A key that names sounds.
#[derive(Clone, Copy)]
pub struct SoundKey {
    /// In the case that the game needs.
    pub spelling: &'static str,
    pub is_list: bool,
    /// The extension that reads it, if the game does not.
    pub extension: Option<&'static str>,
    kinds: &'static [Kind],
}

/// The keys of one game, by their folded names.
pub struct SoundKeys(HashMap<Box<str>, Vec<SoundKey>>);

impl SoundKeys {
    pub fn new(is_yuris_revenge: bool) -> Self {
        let (game, added, extension) = match is_yuris_revenge {
            true => (YURIS_REVENGE, ARES_AND_PHOBOS, "Ares or Phobos"),
            false => (TIBERIAN_SUN, VINIFERA, "Vinifera"),
        };
        let mut keys = HashMap::<_, Vec<_>>::new();
        for (table, extension) in [(BOTH_GAMES, None), (game, None), (added, Some(extension))] {
            for &(kinds, names) in table {
                for name in names.split(' ') {
                    let spelling = name.trim_end_matches('*');
                    let key = SoundKey { spelling, is_list: spelling != name, extension, kinds };
                    keys.entry(fold(spelling)).or_default().push(key);
                }
            }
        }
        Self(keys)
    }

    /// The key that `key` is in a section of `kind`, whatever its case.
    pub fn get(&self, kind: Kind, key: &str) -> Option<SoundKey> {
        let numbered = || {
            let start = key.find(|c: char| c.is_ascii_digit())?;
            let end = key[start..].trim_start_matches(|c: char| c.is_ascii_digit());
            self.0.get(&fold(&format!("{}#{end}", &key[..start])))
        };
        self.0.get(&fold(key)).or_else(numbered)?.iter().find(|key| key.kinds.contains(&kind)).copied()
    }
}
