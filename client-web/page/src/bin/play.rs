fn main() {
    dots_page::start(dots_page::play_screen);
}
