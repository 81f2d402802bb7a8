//! Sycamore's prelude, with its signals wrapped so that their machinery is compiled once.
//!
//! Sycamore's own are generic over each value and each closure, and the copies were a sixth of the
//! page's code. These have the same names and behave the same, but hold their values as `dyn Any`.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::Deref;
use std::rc::Rc;

pub use sycamore::prelude::*;
use sycamore::reactive as inner;
use sycamore::web::events::EventDescriptor;
use sycamore::web::{AsHtmlNode, HtmlNode, ViewHtmlNode};
use wasm_bindgen::JsCast;
use web_sys::Event;

type Value = Rc<dyn Any>;

/// A value that can be read. Reading it inside an effect or a selector makes that run again when
/// the value changes, unless the method's name says `untracked`.
pub struct ReadSignal<T>(inner::ReadSignal<Value>, PhantomData<T>);

/// A value that can be read and changed. A method whose name says `silent` runs no effects.
pub struct Signal<T>(ReadSignal<T>, inner::Signal<Value>);

impl<T> Clone for ReadSignal<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for ReadSignal<T> {}

impl<T> Clone for Signal<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Signal<T> {}

impl<T> Deref for Signal<T> {
    type Target = ReadSignal<T>;

    fn deref(&self) -> &ReadSignal<T> {
        &self.0
    }
}

impl<T> From<Signal<T>> for ReadSignal<T> {
    fn from(signal: Signal<T>) -> Self {
        signal.0
    }
}

/// For attributes such as `disabled`.
impl From<ReadSignal<bool>> for MaybeDyn<bool> {
    fn from(signal: ReadSignal<bool>) -> Self {
        (move || signal.get()).into()
    }
}

impl From<Signal<bool>> for MaybeDyn<bool> {
    fn from(signal: Signal<bool>) -> Self {
        signal.0.into()
    }
}

impl<T: 'static> ReadSignal<T> {
    /// Reads it in place.
    pub fn with<U>(self, read: impl FnOnce(&T) -> U) -> U {
        read(cast(&value(self.0)))
    }

    /// As [`ReadSignal::with`].
    pub fn with_untracked<U>(self, read: impl FnOnce(&T) -> U) -> U {
        read(cast(&value_untracked(self.0)))
    }

    /// Returns a copy.
    pub fn get(self) -> T
    where
        T: Copy,
    {
        self.get_clone()
    }

    /// As [`ReadSignal::get`].
    pub fn get_untracked(self) -> T
    where
        T: Copy,
    {
        self.get_clone_untracked()
    }

    /// Returns a clone.
    pub fn get_clone(self) -> T
    where
        T: Clone,
    {
        self.track();
        self.get_clone_untracked()
    }

    /// As [`ReadSignal::get_clone`].
    pub fn get_clone_untracked(self) -> T
    where
        T: Clone,
    {
        self.with_untracked(T::clone)
    }

    /// Depends on it without reading it.
    pub fn track(self) {
        self.0.track();
    }

    /// Whether the scope that made it is still there. Any other use after that is a panic.
    pub fn is_alive(self) -> bool {
        self.0.is_alive()
    }
}

impl<T: 'static> Signal<T> {
    /// Gives it a new value.
    pub fn set(self, value: T) {
        self.1.set(Rc::new(value));
    }

    /// As [`Signal::set`].
    pub fn set_silent(self, value: T) {
        self.1.set_silent(Rc::new(value));
    }

    /// Changes it in place.
    pub fn update<U>(self, change: impl FnOnce(&mut T) -> U) -> U {
        let result = self.update_silent(change);
        notify(self.1);
        result
    }

    /// As [`Signal::update`].
    pub fn update_silent<U>(self, change: impl FnOnce(&mut T) -> U) -> U {
        let mut value = take_out(self.1);
        let result = change(cast_mut(&mut value));
        self.1.set_silent(value);
        result
    }

    /// Returns its value, and leaves the default.
    pub fn take_silent(self) -> T
    where
        T: Default,
    {
        self.update_silent(std::mem::take)
    }
}

fn value(signal: inner::ReadSignal<Value>) -> Value {
    signal.get_clone()
}

fn value_untracked(signal: inner::ReadSignal<Value>) -> Value {
    signal.get_clone_untracked()
}

#[inline(never)]
fn cast<T: 'static>(value: &Value) -> &T {
    value.downcast_ref().unwrap_or_else(|| in_use())
}

#[inline(never)]
fn cast_mut<T: 'static>(value: &mut Value) -> &mut T {
    let exclusive = Rc::get_mut(value).and_then(|value| value.downcast_mut());
    exclusive.unwrap_or_else(|| in_use())
}

#[inline(never)]
fn in_use() -> ! {
    panic!("a signal is being read and updated at once")
}

fn take_out(signal: inner::Signal<Value>) -> Value {
    signal.replace_silent(Rc::new(()))
}

fn notify(signal: inner::Signal<Value>) {
    signal.update(|_| ());
}

/// Makes a signal that lives as long as the current scope.
pub fn create_signal<T: 'static>(value: T) -> Signal<T> {
    let signal = inner::create_signal::<Value>(Rc::new(value));
    Signal(ReadSignal(*signal, PhantomData), signal)
}

/// A value that follows the signals it reads, and tells its own readers only when it differs.
pub fn create_selector<T: PartialEq + 'static>(
    mut compute: impl FnMut() -> T + 'static,
) -> ReadSignal<T> {
    let compute = Box::new(move || share(compute()));
    ReadSignal(derive(compute, is_equal::<T>), PhantomData)
}

/// A value that follows the signals it reads, and tells its own readers every time.
pub fn create_memo<T: 'static>(mut compute: impl FnMut() -> T + 'static) -> ReadSignal<T> {
    let compute = Box::new(move || share(compute()));
    ReadSignal(derive(compute, |_, _| false), PhantomData)
}

fn share<T: 'static>(value: T) -> Value {
    Rc::new(value)
}

fn is_equal<T: PartialEq + 'static>(one: &Value, other: &Value) -> bool {
    cast::<T>(one) == cast::<T>(other)
}

fn derive(
    compute: Box<dyn FnMut() -> Value>,
    is_same: fn(&Value, &Value) -> bool,
) -> inner::ReadSignal<Value> {
    inner::create_selector_with(compute, is_same)
}

/// Runs now, and again whenever a signal that it reads changes.
pub fn create_effect(effect: impl FnMut() + 'static) {
    inner::create_effect(Box::new(effect) as Box<dyn FnMut()>);
}

/// For an effect that depends on this one signal, whatever else it reads.
pub fn on<T: 'static>(
    signal: impl Into<ReadSignal<T>>,
    effect: impl FnMut() + 'static,
) -> impl FnMut() + 'static {
    inner::on(signal.into().0, Box::new(effect) as Box<dyn FnMut()>)
}

/// Runs when the current scope ends, or before its effect runs again.
pub fn on_cleanup(action: impl FnOnce() + 'static) {
    inner::on_cleanup(Box::new(action) as Box<dyn FnOnce()>);
}

/// Runs once what is being built is in the document.
pub fn on_mount(action: impl FnOnce() + 'static) {
    sycamore::web::on_mount(Box::new(action) as Box<dyn FnOnce()>);
}

/// Takes the place of an element's `on` method.
pub trait Listen: AsHtmlNode + Sized {
    /// Handles one of the element's events, in the current scope.
    fn listen<E: EventDescriptor>(mut self, _: E, handler: impl Fn(E::EventTy) + 'static) -> Self {
        let handler = Box::new(move |event: Event| handler(event.unchecked_into()));
        attach(self.as_html_node(), E::NAME, handler);
        self
    }
}

impl<T: AsHtmlNode> Listen for T {}

fn attach(node: &mut HtmlNode, event: &'static str, handler: Box<dyn Fn(Event)>) {
    let scope = use_current_scope();
    node.set_event_handler(event.into(), move |event| scope.run_in(|| handler(event)));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts the runs of an effect.
    fn runs_of(mut effect: impl FnMut() + 'static) -> ReadSignal<u32> {
        let runs = create_signal(0);
        create_effect(move || {
            effect();
            runs.update_silent(|runs| *runs += 1);
        });
        *runs
    }

    #[test]
    fn a_change_reaches_those_who_track_it_unless_it_is_silent() {
        let _root = create_root(|| {
            let list = create_signal(vec![1]);
            let tracked = runs_of(move || drop(list.get_clone()));
            let untracked = runs_of(move || drop(list.get_clone_untracked()));
            list.update(|list| list.push(2));
            assert_eq!(list.take_silent(), [1, 2]);
            list.set_silent(vec![3]);
            list.set(vec![4]);
            assert_eq!((tracked.get(), untracked.get()), (3, 1));
        });
    }

    #[test]
    fn a_selector_passes_on_only_a_difference_and_a_memo_every_change() {
        let _root = create_root(|| {
            let number = create_signal(1);
            let selector = create_selector(move || number.get() % 2);
            let memo = create_memo(move || number.get() % 2);
            let after_selector = runs_of(on(selector, move || number.track()));
            let after_memo = runs_of(move || memo.track());
            number.set(3);
            number.set(4);
            assert_eq!((after_selector.get(), after_memo.get()), (2, 3));
            assert_eq!(selector.get(), 0);
        });
    }
}
