fn main() {
    dots_page::start();
}
