//! Small building blocks. Closures are boxed on the way in, so that the machinery behind them is
//! compiled once.

use sycamore::web::StringAttribute;
use sycamore::web::events as ev;
use sycamore::web::tags::{
    self, HtmlBdi, HtmlButton, HtmlDiv, HtmlForm, HtmlInput, HtmlP, HtmlSpan,
};
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, SubmitEvent};

use super::icons::{Icon, icon};
use crate::platform::prelude::*;
use std::rc::Rc;

/// A `div` with a class.
pub fn block(class: &'static str, children: impl Into<View>) -> HtmlDiv {
    tags::div().class(class).children(children.into())
}

/// A `span` with a class.
pub fn inline(class: &'static str, children: impl Into<View>) -> HtmlSpan {
    tags::span().class(class).children(children.into())
}

/// A name that someone chose. It has its own writing direction, and a browser's page translation
/// leaves it alone.
pub fn proper_name(name: impl Into<View>) -> HtmlBdi {
    tags::bdi().attr("translate", "no").children(name.into())
}

/// A code, an address or a number, which a browser's page translation leaves alone.
pub fn verbatim(class: &'static str, children: impl Into<View>) -> HtmlSpan {
    inline(class, children).attr("translate", "no")
}

/// A paragraph in small print.
pub fn hint(words: impl Into<View>) -> HtmlP {
    tags::p().class("hint").children(words.into())
}

/// A button that submits no form.
pub fn button(
    class: &'static str,
    label: impl Into<View>,
    action: impl Fn() + 'static,
) -> HtmlButton {
    fn build(class: &'static str, label: View, action: Box<dyn Fn()>) -> HtmlButton {
        tags::button()
            .r#type("button")
            .class(class)
            .listen(ev::click, move |_| action())
            .children(label)
    }
    build(class, label.into(), Box::new(action))
}

/// A button in the row of tools.
pub fn tool(picture: Icon, label: &'static str, action: impl Fn() + 'static) -> HtmlButton {
    button("tool", (icon(picture), inline("label", label)), action)
}

/// A round button with an icon. `name` is for screen readers and the tooltip.
pub fn icon_button(picture: Icon, name: &'static str, action: impl Fn() + 'static) -> HtmlButton {
    button("round", icon(picture), action)
        .attr("aria-label", name)
        .title(name)
}

/// A form of one field and its button.
pub fn ask(
    label: &'static str,
    input: HtmlInput,
    button: HtmlButton,
    submit: impl Fn(String) + 'static,
) -> HtmlForm {
    let field = create_node_ref();
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        submit(
            field
                .get()
                .unchecked_into::<HtmlInputElement>()
                .value()
                .trim()
                .into(),
        );
    };
    let label = tags::label().children((
        label,
        input
            .class("field")
            .attr("spellcheck", "false")
            .r#ref(field),
    ));
    tags::form()
        .class("ask")
        .listen(ev::submit, submit)
        .children((label, button.class("primary")))
}

/// A field for a person's name.
pub fn name_field(name: String) -> HtmlInput {
    tags::input()
        .value(name)
        .autocomplete("off")
        .attr("dir", "auto")
        .attr("maxlength", "200")
}

/// Text that follows the signals it reads.
///
/// Each change makes a new text node. Page translation replaces or reuses the old one, so writing
/// to it may show nothing.
pub fn live(text: impl Fn() -> String + 'static) -> View {
    fn build(text: Box<dyn Fn() -> String>) -> View {
        let text = create_selector(text);
        rebuilt(move || text.get_clone().into())
    }
    build(Box::new(text))
}

/// An attribute that follows the signals it reads, and is touched only when it changes.
pub fn live_attr<T: Into<std::borrow::Cow<'static, str>>>(
    value: impl Fn() -> Option<T> + 'static,
) -> StringAttribute {
    fn build(value: Box<dyn Fn() -> Option<std::borrow::Cow<'static, str>>>) -> StringAttribute {
        let value = create_selector(value);
        StringAttribute::Derived(Rc::new(move || StringAttribute::Static(value.get_clone())))
    }
    build(Box::new(move || value().map(Into::into)))
}

/// A class list: the names that apply.
pub fn classes<const N: usize>(
    names: impl Fn() -> [(&'static str, bool); N] + 'static,
) -> StringAttribute {
    fn join(names: &[(&'static str, bool)]) -> String {
        names
            .iter()
            .filter(|(_, applies)| *applies)
            .map(|&(name, _)| name)
            .collect::<Vec<_>>()
            .join(" ")
    }
    live_attr(move || Some(join(&names())))
}

/// A view that is built again whenever a signal that it reads changes.
pub fn rebuilt(view: impl Fn() -> View + 'static) -> View {
    let view: Box<dyn Fn() -> View> = Box::new(view);
    View::from_dynamic(view)
}

/// A view that is built again only when its key changes.
pub fn keyed<K: Clone + PartialEq + 'static>(
    key: impl Fn() -> K + 'static,
    view: impl Fn(K) -> View + 'static,
) -> View {
    let key = create_selector(key);
    rebuilt(move || {
        let key = key.get_clone();
        untrack(|| view(key))
    })
}

/// A view that is there only while a condition holds.
pub fn when<V: Into<View>>(
    condition: impl Fn() -> bool + 'static,
    view: impl Fn() -> V + 'static,
) -> View {
    fn build(condition: Box<dyn Fn() -> bool>, view: Box<dyn Fn() -> View>) -> View {
        keyed(
            condition,
            move |shown| if shown { view() } else { View::new() },
        )
    }
    build(Box::new(condition), Box::new(move || view().into()))
}

/// Several views, one after another.
pub fn each<V: Into<View>>(views: impl IntoIterator<Item = V>) -> View {
    views
        .into_iter()
        .map(Into::into)
        .collect::<Vec<View>>()
        .into()
}

/// A signal for each of the first `count` items of a list, so that a change reaches only the items
/// that it concerns.
pub fn fan_out<T: Copy + PartialEq + 'static>(
    count: u8,
    list: impl Fn() -> Vec<T> + 'static,
) -> Vec<ReadSignal<T>> {
    let items: Vec<_> = untrack(&list)
        .into_iter()
        .take(count.into())
        .map(create_signal)
        .collect();
    let readers = items.iter().map(|item| **item).collect();
    create_effect(move || {
        for (item, value) in items
            .iter()
            .zip(list())
            .filter(|(item, value)| item.get_untracked() != *value)
        {
            item.set(value);
        }
    });
    readers
}
