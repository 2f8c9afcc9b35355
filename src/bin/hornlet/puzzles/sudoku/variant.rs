//! The rules that a batch is solved under: boxes or regions, diagonals and extra regions.
//!
//! They are passed on as the options of `sudoku/2`. Rust needs them only to point at a repeated
//! clue and to draw walls.

use std::path::Path;
use std::str::FromStr;

use hornlet::Term;

use super::format::LARGEST_SIZE;
use super::format::{is_ruler, is_separator};
use super::grid::{Clues, Grid};
use crate::puzzles::lines::{Lines, display_name};
use crate::puzzles::report::{Problem, counted};

#[derive(Clone, Copy)]
pub struct BoxShape {
    height: u8,
    width: u8,
}

impl FromStr for BoxShape {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let side = |text: &str| text.parse().ok().filter(|&side| side > 0);
        text.split_once(['x', 'X', '×'])
            .and_then(|(height, width)| {
                Some(Self {
                    height: side(height)?,
                    width: side(width)?,
                })
            })
            .ok_or("expected rows and columns, such as 2x3")
    }
}

impl BoxShape {
    /// The squarest box that is no taller than wide, unless that is a mere row.
    fn usual(size: usize) -> Option<Self> {
        let height = (2..=size.isqrt())
            .rev()
            .find(|&height| size.is_multiple_of(height))?;
        Some(Self {
            height: height as u8,
            width: (size / height) as u8,
        })
    }
}

/// A square of labels, in which the cells with one label form a region.
pub struct Map {
    name: String,
    size: usize,
    /// For each cell, row by row, the number of its region.
    regions: Vec<Option<usize>>,
    /// For each region, its label.
    labels: Vec<char>,
}

/// What a map is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// In place of boxes, so every cell is in a region.
    Regions,
    Extra,
}

impl Map {
    pub fn read(path: &Path, role: Role) -> Result<Self, Problem> {
        let name = display_name(path);
        let rows = label_rows(path).map_err(|problem| problem.in_file(&name))?;
        Self::new(name.clone(), &rows, role).map_err(|problem| problem.in_file(&name))
    }

    fn new(name: String, rows: &[(usize, Vec<char>)], role: Role) -> Result<Self, Problem> {
        let size = rows.len();
        let mut map = Self {
            name,
            size,
            regions: Vec::new(),
            labels: Vec::new(),
        };
        for (line, row) in rows {
            let bad = |cause| Problem::bad_input(cause).on_line(*line);
            if row.len() != size {
                let (cells, rows) = (counted(row.len(), "cell"), counted(size, "row"));
                return Err(bad(format!(
                    "this row has {cells}, but the map has {rows} and must be square"
                )));
            }
            for &label in row {
                let region = map.region(label, role).map_err(bad)?;
                map.regions.push(region);
            }
        }
        // A region that is too large is blamed first, on the line where it overflows.
        let cells_of = |region| {
            (0..size * size)
                .filter(|&cell| map.regions[cell] == Some(region))
                .collect()
        };
        let regions: Vec<Vec<usize>> = (0..map.labels.len()).map(cells_of).collect();
        let too_large = regions.iter().position(|cells| cells.len() > size);
        let too_small = regions
            .iter()
            .position(|cells| cells.len() < size && role == Role::Regions);
        if let Some(region) = too_large.or(too_small) {
            let (label, cells) = (map.labels[region], &regions[region]);
            let need = if role == Role::Regions {
                "needs"
            } else {
                "can have at most"
            };
            let cause = format!(
                "region {label} has {}, but {need} {size}",
                counted(cells.len(), "cell")
            );
            return Err(Problem::bad_input(cause)
                .on_line(rows[cells.get(size).unwrap_or(&cells[0]) / size].0));
        }
        Ok(map)
    }

    fn region(&mut self, label: char, role: Role) -> Result<Option<usize>, String> {
        if role == Role::Extra && matches!(label, '-' | '.' | '_') {
            return Ok(None);
        }
        if !label.is_alphanumeric() {
            return Err(format!(
                "`{}` cannot name a region: use a letter",
                label.escape_debug()
            ));
        }
        if !self.labels.contains(&label) {
            self.labels.push(label);
        }
        Ok(self.labels.iter().position(|&known| known == label))
    }

    fn option(&self, name: &str) -> Term {
        let label =
            |region: &Option<usize>| region.map_or("-".into(), |region| (region as u32).into());
        let rows: Vec<Vec<Term>> = self
            .regions
            .chunks(self.size)
            .map(|row| row.iter().map(label).collect())
            .collect();
        Term::compound(name, [rows])
    }
}

/// Each row of a map file, with its line number.
fn label_rows(path: &Path) -> Result<Vec<(usize, Vec<char>)>, Problem> {
    let mut rows = Vec::new();
    for line in Lines::open(path)? {
        let line = line?;
        let text = line.text();
        let labels = Vec::from_iter(text.chars().filter(|&label| !is_separator(label)));
        if labels.is_empty() || is_ruler(&text) {
            continue;
        }
        if rows.len() == LARGEST_SIZE {
            let cause = format!("the map is too large: the limit is {LARGEST_SIZE}x{LARGEST_SIZE}");
            return Err(Problem::bad_input(cause).on_line(line.number));
        }
        rows.push((line.number, labels));
    }
    if rows.is_empty() {
        Err(Problem::bad_input("the map is empty"))
    } else {
        Ok(rows)
    }
}

pub struct Variant {
    pub boxes: Option<BoxShape>,
    pub regions: Option<Map>,
    pub extras: Vec<Map>,
    pub diagonals: bool,
}

/// One way of dividing a grid into units.
#[derive(Clone, Copy)]
pub enum Division<'a> {
    Rows,
    Columns,
    Boxes(BoxShape),
    Regions(&'a Map),
    Extra(&'a Map),
    FallingDiagonal,
    RisingDiagonal,
}

impl Division<'_> {
    /// The number of the unit that holds a cell. It is below `size * size`.
    pub fn unit(self, size: usize, row: usize, column: usize) -> Option<usize> {
        match self {
            Self::Rows => Some(row),
            Self::Columns => Some(column),
            Self::Boxes(shape) => {
                let (height, width) = (usize::from(shape.height), usize::from(shape.width));
                Some(row / height * height + column / width)
            }
            Self::Regions(map) | Self::Extra(map) => map.regions[row * size + column],
            Self::FallingDiagonal => (row == column).then_some(0),
            Self::RisingDiagonal => (row + column + 1 == size).then_some(0),
        }
    }

    fn unit_name(self, unit: usize) -> String {
        match self {
            Self::Rows => "its row".into(),
            Self::Columns => "its column".into(),
            Self::Boxes(_) => "its box".into(),
            Self::Regions(map) | Self::Extra(map) => format!("region {}", map.labels[unit]),
            Self::FallingDiagonal | Self::RisingDiagonal => "its diagonal".into(),
        }
    }

    /// The option of `sudoku/2` that asks for these units, if they need one of their own.
    fn option(self) -> Option<Term> {
        match self {
            Self::Rows | Self::Columns | Self::RisingDiagonal => None,
            Self::Boxes(shape) => Some(Term::compound("box", [shape.height, shape.width])),
            Self::Regions(map) => Some(map.option("regions")),
            Self::Extra(map) => Some(map.option("extra")),
            Self::FallingDiagonal => Some("diagonals".into()),
        }
    }
}

/// A variant, fitted to a grid's size.
pub struct Rules<'a> {
    /// The boxes, or the regions that replace them.
    pub blocks: Division<'a>,
    divisions: Vec<Division<'a>>,
}

impl Variant {
    pub fn rules(&self, size: usize) -> Result<Rules<'_>, Problem> {
        let misfit =
            |rest: String| Problem::bad_input(format!("the grid is {size}x{size}, {rest}"));
        if let Some(map) = self
            .regions
            .iter()
            .chain(&self.extras)
            .find(|map| map.size != size)
        {
            return Err(misfit(format!(
                "but the map {0} is {1}x{1}",
                map.name, map.size
            )));
        }
        let blocks = match (&self.regions, self.boxes.or_else(|| BoxShape::usual(size))) {
            (Some(map), _) => Division::Regions(map),
            (None, Some(shape @ BoxShape { height, width })) => {
                if usize::from(height) * usize::from(width) != size {
                    return Err(misfit(format!(
                        "but a box of {height}x{width} does not have {size} cells"
                    )));
                }
                Division::Boxes(shape)
            }
            (None, None) => {
                return Err(misfit(format!(
                    "which has no boxes: give --regions MAP, or --box 1x{size} for rows and columns only"
                )));
            }
        };
        let mut divisions = vec![Division::Rows, Division::Columns, blocks];
        divisions.extend(self.extras.iter().map(Division::Extra));
        if self.diagonals {
            divisions.extend([Division::FallingDiagonal, Division::RisingDiagonal]);
        }
        Ok(Rules { blocks, divisions })
    }
}

impl Rules<'_> {
    pub fn options(&self) -> Vec<Term> {
        self.divisions
            .iter()
            .filter_map(|division| division.option())
            .collect()
    }

    /// Refuses the first clue that repeats an earlier one in one of its units.
    pub fn check(&self, grid: &Grid, clues: &Clues) -> Result<(), Problem> {
        let size = grid.size;
        // For each division and unit, the set of digits met so far.
        let mut met = vec![0_u64; self.divisions.len() * clues.len()];
        for (cell, clue) in clues.iter().enumerate() {
            let Some(digit) = clue else { continue };
            for (division, met) in self.divisions.iter().zip(met.chunks_mut(clues.len())) {
                let Some(unit) = division.unit(size, cell / size, cell % size) else {
                    continue;
                };
                if met[unit] & (1 << digit) != 0 {
                    return Err(
                        grid.bad_cell(cell, &format!("is already in {}", division.unit_name(unit)))
                    );
                }
                met[unit] |= 1 << digit;
            }
        }
        Ok(())
    }
}
