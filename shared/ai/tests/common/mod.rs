use dots_rules::{Game, Seat, Seats};

pub fn game(board: &str, moves: &[u8]) -> Game {
    let mut game = Game::new(board.parse().unwrap(), Seats::TWO, Seat::FIRST);
    for &number in moves {
        game.play_number(number.into()).unwrap();
    }
    game
}
