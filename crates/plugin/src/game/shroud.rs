//! Which cell's shroud hides a point. The game's own test is not called, since off the map it writes to a spare cell.

const LEPTONS_PER_CELL: i32 = 256;
const MAP_WIDTH: i32 = 512;
const OFF_THE_MAP: u32 = u32::MAX;

/// A point in the world, in leptons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C)]
pub struct Coord {
    pub x: i32,
    pub y: i32,
    pub z: i32,
}

impl Coord {
    /// The distance along the axis on which the points are furthest apart.
    pub fn distance_to(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y)).max(self.z.abs_diff(other.z))
    }
}

/// The number that ts-sound keeps for a place: the index of the cell that it is drawn over, and whether it is at an odd
/// level, and so half over the next one too.
pub fn cell_of(coord: Coord, level_height: i32) -> u32 {
    let level = coord.z.checked_div(level_height).unwrap_or(0);
    let (is_odd, rise) = (level & 1, level / 2 + (level & 1));
    let [x, y] = [coord.x, coord.y].map(|leptons| leptons / LEPTONS_PER_CELL - rise);
    let is_on_map = [x, y].iter().all(|cells| (0..MAP_WIDTH).contains(cells));
    if is_on_map { ((y * MAP_WIDTH + x) << 1 | is_odd).cast_unsigned() } else { OFF_THE_MAP }
}

/// The index in the game's array of the cell that a point stands in.
pub fn cell_under(coord: Coord) -> Option<usize> {
    revealing_cells(cell_of(Coord { z: 0, ..coord }, 1)).next()
}

/// The indices in the game's array of cells, any of which reveals a place.
pub fn revealing_cells(cell: u32) -> impl Iterator<Item = usize> {
    const WIDTH: usize = MAP_WIDTH as usize;
    let (index, is_odd) = (cell as usize >> 1, cell as usize & 1);
    [index, index + WIDTH + 1].into_iter().take(1 + is_odd).filter(|&index| index < WIDTH * WIDTH)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(x: i32, y: i32, level: i32) -> Vec<(usize, usize)> {
        let cell = cell_of(Coord { x: x * 256 + 128, y: y * 256 + 128, z: level * 104 }, 104);
        revealing_cells(cell).map(|index| (index % 512, index / 512)).collect()
    }

    #[test]
    fn height_moves_a_point_up_the_screen_by_a_cell_for_two_levels() {
        assert_eq!(cells(10, 20, 0), [(10, 20)]);
        assert_eq!(cells(10, 20, 4), [(8, 18)]);
        assert_eq!(cells(10, 20, 3), [(8, 18), (9, 19)]);
    }

    #[test]
    fn no_index_lies_outside_the_array() {
        assert_eq!(cells(1, 1, 4), []);
        assert_eq!(cells(512, 3, 0), []);
        assert_eq!(cells(512, 512, 1), [(511, 511)]);
        assert_eq!(cell_of(Coord { x: i32::MIN, y: i32::MAX, z: i32::MIN }, 1), OFF_THE_MAP);
        assert_eq!(cell_of(Coord { x: 256, y: 0, z: 500 }, 0), 2);
    }
}
