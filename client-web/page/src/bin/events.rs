fn main() {
    dots_page::start(dots_page::EVENTS);
}
