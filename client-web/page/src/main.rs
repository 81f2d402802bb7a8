//! The WebAssembly module's entry point.

fn main() {
    dots_page::start();
}
