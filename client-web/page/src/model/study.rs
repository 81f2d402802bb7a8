//! A game under study, with its variations and the place reached in them. All of it fits in a link.

use dots_protocol::EndReason;
use dots_rules::{Game, Grid, Level, Line, Record, Seat, Seats, Transcript};

use super::{Outcome, Player, Route, StudyMode, Table};

/// How a link names the ways in which a game stops early.
const EARLY_ENDS: [(&str, EndReason); 4] = [
    ("resigned", EndReason::Resigned),
    ("timeout", EndReason::Timeout),
    ("abandoned", EndReason::Abandoned),
    ("aborted", EndReason::Aborted),
];

/// How a link names each computer.
const LEVELS: [(&str, Level); 6] = [
    ("rookie", Level::Rookie),
    ("classic", Level::Classic),
    ("steady", Level::Steady),
    ("sharp", Level::Sharp),
    ("master", Level::Master),
    ("ai", Level::Classic),
];

/// A game of two, its variations, and the position that is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    /// Each from the empty board. The first is the game itself.
    variations: Vec<Game>,
    chosen: usize,
    /// How many lines are shown; none leaves that to the screen.
    pub ply: Option<usize>,
    /// By seat. A player with none goes by their colour.
    pub names: [Option<String>; 2],
    /// The level of each seat that a computer played.
    computers: [Option<Level>; 2],
    pub you: Option<Seat>,
    /// The real result of a game that stopped early, where it is known.
    early_end: Option<Outcome>,
}

/// A line would start one variation more than [`Study::MAX_VARIATIONS`].
#[derive(Debug, PartialEq)]
pub struct TooManyVariations;

impl Study {
    /// With these, the longest link is still under 5,000 characters.
    pub const MAX_VARIATIONS: usize = 12;

    /// A game with no variations yet.
    pub fn new(game: Game, names: [Option<String>; 2]) -> Self {
        Self {
            variations: vec![game],
            chosen: 0,
            ply: None,
            names,
            computers: [None; 2],
            you: None,
            early_end: None,
        }
    }

    /// An empty board.
    pub fn empty(grid: Grid) -> Self {
        Self::new(Game::new(grid, Seats::TWO, Seat::FIRST), [None, None])
    }

    /// A round that has been played, with its players under these names.
    pub fn of(table: &Table, names: [Option<String>; 2]) -> Self {
        // What a stand-in has played is not the reader's own.
        let you = table
            .own_seat()
            .filter(|&seat| !table.player(seat).stand_in);
        let computer = |player: &Player| player.computer.filter(|_| !player.stand_in);
        Self {
            you,
            computers: [0, 1].map(|index| computer(&table.players[index])),
            early_end: table
                .outcome
                .filter(|outcome| outcome.reason != EndReason::Complete),
            ..Self::new(table.game.clone(), names)
        }
    }

    /// The address that shows it in this mode.
    pub fn route(&self, mode: StudyMode) -> Route {
        Route::Study(mode, self.query())
    }

    /// All of it, as the query of an address.
    pub fn query(&self) -> String {
        let game = &self.variations[0];
        let mut query = format!("board={}&first={}", game.grid(), game.first().index());
        for variation in &self.variations {
            query += &format!("&lines={}", to_hex(&variation.moves()));
        }
        for name in &self.names {
            query += &format!(
                "&name={}",
                to_hex(name.as_deref().unwrap_or_default().as_bytes())
            );
        }
        for computer in self.computers {
            let level = LEVELS.iter().find(|(_, level)| computer == Some(*level));
            query += &format!("&level={}", level.map_or("none", |(name, _)| name));
        }
        let chosen = (self.chosen > 0).then_some(self.chosen);
        let end = EARLY_ENDS
            .iter()
            .find(|(_, reason)| self.early_end.is_some_and(|end| end.reason == *reason));
        query.extend(end.map(|(name, _)| format!("&end={name}")));
        let winner = self.early_end.and_then(|end| end.winner).map(Seat::index);
        for (key, number) in [
            ("winner", winner),
            ("you", self.you.map(Seat::index)),
            ("in", chosen),
            ("at", self.ply),
        ] {
            query.extend(number.map(|number| format!("&{key}={number}")));
        }
        query
    }

    /// Gives nothing for a damaged link. What it does not know, such as a chat app's additions, is
    /// passed over.
    pub fn from_query(query: &str) -> Option<Self> {
        let all = |key| {
            query
                .split('&')
                .filter_map(move |pair| pair.strip_prefix(key)?.strip_prefix('='))
        };
        let number = |key| all(key).next().map(str::parse::<u8>).transpose().ok();
        let seat = |index: u8| Seats::TWO.iter().nth(index.into());
        let grid = all("board")
            .next()
            .map_or(Some(Grid::square(3)), |size| size.parse().ok())?;
        let first = seat(number("first")?.unwrap_or(0))?;

        let game = |hex| {
            Game::try_from(Record {
                grid,
                seats: Seats::TWO,
                first,
                moves: from_hex(hex)?,
            })
            .ok()
        };
        let mut variations: Vec<_> = all("lines")
            .take(Self::MAX_VARIATIONS)
            .map(game)
            .collect::<Option<_>>()?;
        if variations.is_empty() {
            variations.push(game("")?);
        }
        let chosen = usize::from(number("in")?.unwrap_or(0));
        let last = variations.get(chosen)?.ply();

        let name = |hex| {
            Some(Transcript::printable(
                &String::from_utf8(from_hex(hex)?).ok()?,
            ))
        };
        let names = [0, 1].map(|index| {
            all("name")
                .nth(index)
                .and_then(name)
                .filter(|name| !name.is_empty())
        });
        let computers = [0, 1].map(|index| {
            // A link of the first release has no `level`, and tells a computer by its name.
            let level = all("level").nth(index).or(names[index].as_deref())?;
            let known = LEVELS
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(level));
            known.map(|&(_, level)| level)
        });
        let (ply, you) = (
            number("at")?.map(|ply| last.min(ply.into())),
            number("you")?.and_then(seat),
        );
        let winner = number("winner")?.and_then(seat);
        let end = EARLY_ENDS
            .iter()
            .find(|(name, _)| all("end").next() == Some(name));
        let early_end = end.map(|&(_, reason)| Outcome { winner, reason });
        Some(Self {
            chosen,
            ply,
            you,
            variations,
            computers,
            early_end,
            ..Self::new(game("")?, names)
        })
    }

    /// The real result, if the game stopped early.
    pub fn early_end(&self) -> Option<Outcome> {
        self.early_end
    }

    /// The chosen variation, to its end.
    pub fn game(&self) -> &Game {
        &self.variations[self.chosen]
    }

    /// The chosen variation, as far as it is shown.
    pub fn position(&self) -> Game {
        self.game().rewound(self.ply.unwrap_or(usize::MAX))
    }

    /// The same, shown after this many lines.
    pub fn at(&self, ply: usize) -> Self {
        Self {
            ply: Some(ply),
            ..self.clone()
        }
    }

    /// With the place left to the screen.
    pub fn unplaced(&self) -> Self {
        Self {
            ply: None,
            ..self.clone()
        }
    }

    /// Who stands in for this seat: the same computer, or else the strongest.
    pub fn level_of(&self, seat: Seat) -> Level {
        self.computers[seat.index()].unwrap_or(Level::Master)
    }

    /// Follows a variation that has this line next, or else lengthens this one, or else starts
    /// another.
    pub fn draw(&mut self, line: Line) -> Result<(), TooManyVariations> {
        let mut next = self.position();
        if next.play(line).is_err() {
            return Ok(());
        }
        let ply = next.ply();
        let mut candidates = [self.chosen].into_iter().chain(0..self.variations.len());
        match candidates.find(|&index| self.variations[index].plies().starts_with(next.plies())) {
            Some(index) => self.chosen = index,
            // Lines after a resignation were never played, so they do not become part of the game.
            None if ply > self.game().ply() && (self.chosen > 0 || self.early_end.is_none()) => {
                self.variations[self.chosen] = next;
            }
            None if self.variations.len() == Self::MAX_VARIATIONS => return Err(TooManyVariations),
            None => {
                self.chosen = self.variations.len();
                self.variations.push(next);
            }
        }
        self.ply = Some(ply);
        Ok(())
    }

    /// Which variation is shown. The game itself is 0.
    pub fn chosen(&self) -> usize {
        self.chosen
    }

    /// For each variation, the ply and the line at which it leaves those before it. The first has
    /// none.
    pub fn branches(&self) -> Vec<Option<(usize, Line)>> {
        let branch = |(index, game): (usize, &Game)| {
            let shared = |other: &Game| {
                other
                    .plies()
                    .iter()
                    .zip(game.plies())
                    .take_while(|(a, b)| a == b)
                    .count()
            };
            let ply = self.variations[..index].iter().map(shared).max()?;
            Some((ply, game.plies().get(ply)?.line))
        };
        self.variations.iter().enumerate().map(branch).collect()
    }

    /// Shows a variation's own first line; or the game itself, at the place where the last one left
    /// it.
    pub fn choose(&mut self, index: usize) {
        let branches = self.branches();
        let ply = branches[index]
            .map(|(ply, _)| ply + 1)
            .or(branches[self.chosen].map(|(ply, _)| ply))
            .or(self.ply);
        self.chosen = index;
        self.ply = ply.map(|ply| ply.min(self.game().ply()));
    }

    /// Drops the chosen variation, unless that is the game itself.
    pub fn drop_variation(&mut self) {
        let dropped = self.chosen;
        if dropped > 0 {
            self.choose(0);
            self.variations.remove(dropped);
        }
    }
}

fn to_hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits
        .map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)]))
        .collect()
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    (0..text.len())
        .step_by(2)
        .map(|start| u8::from_str_radix(text.get(start..start + 2)?, 16).ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(mut study: Study, lines: &[i64]) -> Study {
        lines.iter().for_each(|&number| {
            study
                .draw(study.game().grid().line(number).unwrap())
                .unwrap();
        });
        study
    }

    fn three_lines() -> Study {
        drawn(Study::empty(Grid::square(3)), &[0, 1, 2])
    }

    #[test]
    fn another_line_starts_a_variation_and_a_known_one_is_followed() {
        let branched = drawn(three_lines().at(1), &[7, 8]);
        assert_eq!(
            (branched.chosen(), branched.position().moves()),
            (1, vec![0, 7, 8])
        );
        let back = drawn(branched.at(1), &[1]);
        assert_eq!(
            (back.chosen(), back.game().moves(), back.position().moves()),
            (0, vec![0, 1, 2], vec![0, 1])
        );
        assert_eq!(
            drawn(back.at(0), &[0, 7]).branches(),
            [None, Some((1, Grid::square(3).line(7).unwrap()))]
        );
    }

    #[test]
    fn dropping_a_variation_returns_to_where_it_began() {
        let mut study = drawn(three_lines().at(1), &[7, 8]);
        study.drop_variation();
        assert_eq!(study, three_lines().at(1));
    }

    #[test]
    fn variations_are_limited() {
        let mut study = (3..14)
            .fold(three_lines(), |study, line| drawn(study.at(0), &[line]))
            .at(0);
        assert_eq!(
            study.draw(Grid::square(3).line(20).unwrap()),
            Err(TooManyVariations)
        );
    }

    #[test]
    fn a_link_carries_everything() {
        let game = three_lines().game().opened_by(Seat::SECOND);
        let named = Study::new(game, [Some("Zoë & <b>=?#".into()), None]);
        let study = drawn(
            Study {
                you: Some(Seat::SECOND),
                ..named
            }
            .at(1),
            &[7, 8],
        )
        .at(2);
        assert_eq!(
            Study::from_query(&format!("{}&fbclid=x", study.query())),
            Some(study)
        );
    }

    #[test]
    fn a_resignation_travels_in_the_link_and_later_lines_are_a_variation() {
        let outcome = Some(Outcome {
            winner: Some(Seat::SECOND),
            reason: EndReason::Resigned,
        });
        let study = Study::of(
            &Table {
                outcome,
                ..Table::still(three_lines().position())
            },
            [None, None],
        );
        let study = drawn(Study::from_query(&study.query()).unwrap(), &[7]);
        assert_eq!((study.early_end(), study.chosen()), (outcome, 1));
    }

    #[test]
    fn a_link_carries_each_computers_level_whatever_it_is_called() {
        for &level in Level::ALL {
            let study = Study {
                computers: [None, Some(level)],
                ..Study::new(three_lines().game().clone(), [Some("Rookie".into()), None])
            };
            assert_eq!(Study::from_query(&study.query()), Some(study));
        }
    }

    #[test]
    fn a_link_of_the_first_release_tells_a_computer_by_its_name() {
        let query = format!("name={}&name={}", to_hex(b"You"), to_hex(b"Sharp"));
        assert_eq!(
            Study::from_query(&query).unwrap().level_of(Seat::SECOND),
            Level::Sharp
        );
    }

    #[test]
    fn a_damaged_link_gives_nothing() {
        for query in [
            "board=0x3",
            "lines=0000",
            "lines=18",
            "lines=0",
            "lines=0é",
            "first=2",
            "in=1",
            "at=x",
        ] {
            assert_eq!(Study::from_query(query), None, "{query}");
        }
    }
}
