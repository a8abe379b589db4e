//! The lines that Tiberian Sun's own code speaks, under the names that an EVA.INI for Vinifera gives them.

/// The names without their `EVA_`. Each run counts up from its line number.
const NAMES: [(usize, &str); 10] = [
    (
        0,
        "MissionAccomplished MissionFailed UnableToComply ConstructionComplete UnitReady NewConstructionOptions \
         CannotDeployHere GDIStructureDestroyed InsufficientFunds BattleControlOffline ReinforcementsHaveArrived Canceled \
         Building LowPower BaseUnderAttack PrimaryBuildingSet UnitLost SelectTarget SilosNeeded OnHold Repairing Training \
         UnitArmorUpgraded UnitFirepowerUpgraded UnitSpeedUpgraded UnitRepaired StructureSold HarvesterUnderAttack \
         CloakedUnitDetected SubterraneanUnitDetected",
    ),
    (
        37,
        "UnitSold BuildingCaptured EstablishBattlefieldControl IonStormApproaching MeteorStormApproaching \
         NewTerrainDiscovered MissileLaunchDetected",
    ),
    (49, "FirestormDefenseOffline"),
    (58, "BuildingInfiltrated TimerStarted TimerStopped BridgeRepaired"),
    (63, "BuildingOffline BuildingOnline"),
    (66, "PlayerDefeated YouAreVictorious YouHaveLost"),
    (71, "AllianceFormed AllianceBroken OurAllyIsUnderAttack"),
    (
        79,
        "EvaTaunt01 EvaTaunt02 EvaTaunt03 EvaTaunt04 EvaTaunt05 EvaTaunt06 EvaTaunt07 EvaTaunt08 EvaTaunt09 EvaTaunt10",
    ),
    (
        89,
        "CabalTaunt01 CabalTaunt02 CabalTaunt03 CabalTaunt04 CabalTaunt05 CabalTaunt06 CabalTaunt07 CabalTaunt08 \
         CabalTaunt09 CabalTaunt10",
    ),
    (312, "IncomingTransmission"),
];

/// Each announcement's line number in the game, and its name in `[DialogList]`.
pub fn announcements() -> impl Iterator<Item = (usize, String)> {
    NAMES.into_iter().flat_map(|(first, names)| (first..).zip(names.split(' ').map(|name| format!("EVA_{name}"))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_count_up_from_each_runs_number() {
        let name = |wanted| announcements().find(|&(number, _)| number == wanted).map(|(_, name)| name);
        for (number, expected) in [(20, "EVA_Repairing"), (43, "EVA_MissileLaunchDetected"), (98, "EVA_CabalTaunt10")] {
            assert_eq!(name(number).unwrap(), expected);
        }
        assert_eq!([30, 44, 99, 313].map(name), [const { None }; 4]);
    }
}
