//! A finished game outside the page: as a sentence, as text, and as a picture for link previews.

use dots_protocol::{PlayerView, Replay};
use dots_rules::{Game, Seat};
use dots_text::preview;

/// The size that link previews ask for.
const WIDTH: usize = 1200;
const HEIGHT: usize = 630;
/// The page's light theme: paper, faint, ink, then the seats.
const PALETTE: [u32; 7] = [
    0xf6f0e4, 0xe3dac8, 0x23254a, 0x1668d8, 0xc82456, 0x14804a, 0x7a45d0,
];
const FAINT: u8 = 1;
const INK: u8 = 2;
const FIRST_SEAT: u8 = 3;

fn name(player: &PlayerView) -> String {
    dots_text::credited_name(dots_text::name_of(player), player.stand_in)
}

/// The title of a link to the game, such as "Ann vs Bob, 13–12".
pub fn title(replay: &Replay, game: &Game) -> String {
    let players = dots_text::versus(replay.players.iter().map(name));
    preview::replay_title(&players, &dots_text::score(game.scores().iter().copied()))
}

/// The sentence under that title.
pub fn summary(replay: &Replay, game: &Game) -> String {
    let size = dots_text::size(game.grid());
    match replay.winner {
        Some(seat) => {
            let winner = name(&replay.players[seat.index()]);
            preview::replay_won(&winner, replay.reason.into(), &size)
        }
        None => preview::replay_tied(&size),
    }
}

fn score(game: &Game, seats: impl Iterator<Item = Seat>) -> String {
    seats
        .map(|seat| game.scores()[seat.index()].to_string())
        .collect::<Vec<_>>()
        .join("-")
}

/// Tags, then the turns. Players are listed in the order in which they moved.
pub fn export(replay: &Replay, game: &Game) -> String {
    const ORDINALS: [&str; 4] = ["First", "Second", "Third", "Fourth"];
    let order = std::iter::successors(Some(game.first()), |&seat| Some(game.seats().after(seat)))
        .take(game.seats().count());
    let mut tags = vec![("Board", game.grid().to_string())];
    tags.extend(
        ORDINALS
            .into_iter()
            .zip(order.clone())
            .map(|(tag, seat)| (tag, name(&replay.players[seat.index()]))),
    );
    tags.push(("Score", score(game, order.clone())));
    tags.push((
        "Winner",
        order
            .clone()
            .position(|seat| Some(seat) == replay.winner)
            .map_or("None", |place| ORDINALS[place])
            .into(),
    ));
    tags.push(("Ending", format!("{:?}", replay.reason)));
    tags.push((
        "Ended",
        humantime::format_rfc3339_seconds(
            std::time::UNIX_EPOCH + std::time::Duration::from_secs(replay.ended_at.into()),
        )
        .to_string(),
    ));
    let tag = |(name, value): &(&str, String)| {
        format!(
            "[{name} \"{}\"]\n",
            value.replace('\\', "\\\\").replace('"', "\\\"")
        )
    };
    format!(
        "{}\n{}",
        tags.iter().map(tag).collect::<String>(),
        game.notation()
    )
}

/// The final board, as a PNG.
pub fn picture(game: &Game) -> Result<Vec<u8>, png::EncodingError> {
    let grid = game.grid();
    let (cols, rows) = (usize::from(grid.cols()), usize::from(grid.rows()));
    let unit = ((WIDTH - 100) / cols).min((HEIGHT - 100) / rows);
    let corner = |col: u8, row: u8| {
        (
            (WIDTH - cols * unit) / 2 + usize::from(col) * unit,
            (HEIGHT - rows * unit) / 2 + usize::from(row) * unit,
        )
    };
    let (weight, dot) = ((unit / 24).min(8), (unit / 11).min(16));

    let mut pixels = vec![0; WIDTH * HEIGHT];
    let mut fill = |x: usize, y: usize, width: usize, height: usize, colour: u8| {
        (y..y + height).for_each(|row| pixels[row * WIDTH + x..][..width].fill(colour));
    };
    for (ply, cell) in game
        .plies()
        .iter()
        .flat_map(|ply| ply.closed().map(move |cell| (ply, cell)))
    {
        let ((col, row), inset) = (grid.place(cell), 2 * weight);
        let (x, y) = corner(col, row);
        fill(
            x + inset,
            y + inset,
            unit - 2 * inset,
            unit - 2 * inset,
            FIRST_SEAT + ply.seat.index() as u8,
        );
    }
    for line in grid.lines() {
        let (span, colour) = (
            grid.span(line),
            if game.board().is_drawn(line) {
                INK
            } else {
                FAINT
            },
        );
        let (x, y) = corner(span.col, span.row);
        if span.horizontal {
            fill(x, y - weight, unit, 2 * weight, colour);
        } else {
            fill(x - weight, y, 2 * weight, unit, colour);
        }
    }
    for (x, y) in
        (0..=grid.rows()).flat_map(|row| (0..=grid.cols()).map(move |col| corner(col, row)))
    {
        for rise in 0..2 * dot {
            let half = (dot * dot - dot.abs_diff(rise).pow(2)).isqrt();
            fill(x - half, y + rise - dot, 2 * half, 1, INK);
        }
    }

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(
        PALETTE
            .iter()
            .flat_map(|colour| colour.to_be_bytes().into_iter().skip(1))
            .collect::<Vec<_>>(),
    );
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(file)
}
