//! Writes the Rust source that `src/lib.rs` includes.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::catalogue::{Declaration, Delivery, REFUSALS};
use crate::parameter::{Kind, Parameter};

/// A module for each file, a function for each message, and an enum for each kind of choice.
pub fn functions(declarations: &[Declaration]) -> Result<String> {
    let mut modules: BTreeMap<&str, String> = BTreeMap::new();
    for (number, declaration) in declarations.iter().enumerate() {
        *modules.entry(&declaration.file).or_default() += &function(number, declaration);
    }

    let mut source = choices(declarations)?;
    for (file, functions) in modules {
        source += &format!(
            "/// The messages of `locales/en/{file}.ftl`.
            #[allow(clippy::too_many_arguments)]
            pub mod {file} {{ {functions} }}\n"
        );
    }

    let sent = |delivery| declarations.partition_point(|it| it.delivery <= delivery);
    let is_refusal = |declaration: &&Declaration| declaration.file == REFUSALS;
    let refusals_start = declarations.iter().take_while(|it| !is_refusal(it)).count();
    let refusals_end = refusals_start + declarations.iter().filter(is_refusal).count();
    source += &format!(
        "/// The numbers of the messages in each of the page's two bundles.
        #[cfg(not(target_arch = \"wasm32\"))]
        const BUNDLES: [std::ops::Range<usize>; 2] = [0..{first}, {first}..{rest}];
        /// The numbers of the refusals.
        const REFUSALS: std::ops::Range<usize> = {refusals_start}..{refusals_end};\n",
        first = sent(Delivery::First),
        rest = sent(Delivery::Rest),
    );
    Ok(source)
}

/// A slice with a `Language` for each tag and its templates.
pub fn languages(languages: &[(String, Vec<String>)]) -> String {
    let items = languages.iter().map(|(tag, templates)| {
        format!("Language {{ tag: {tag:?}, templates: &{templates:?} }},\n")
    });
    format!("&[{}]", items.collect::<String>())
}

fn function(number: usize, declaration: &Declaration) -> String {
    let (parameters, arguments): (String, String) =
        declaration.parameters.iter().map(parameter).unzip();
    let name = &declaration.name;
    let (result, body) = if declaration.file == REFUSALS {
        let body = format!("crate::cause::new({name:?}, &[{arguments}])");
        ("dots_protocol::Explanation", body)
    } else if parameters.is_empty() {
        ("&'static str", format!("crate::message({number})"))
    } else {
        ("String", format!("crate::fill({number}, &[{arguments}])"))
    };
    format!(
        "/// The message `{id}`.
        #[inline]
        pub fn r#{function}({parameters}) -> {result} {{ {body} }}\n",
        id = declaration.id(),
        function = declaration.function(),
    )
}

/// A parameter as a function declares it, and as it passes it on.
fn parameter(Parameter { name, kind }: &Parameter) -> (String, String) {
    let name = name.replace('-', "_");
    let (rust_type, constructor) = match kind {
        Kind::Text => ("&str".into(), "Text"),
        Kind::Number => ("impl TryInto<u32>".into(), "number"),
        Kind::Person => ("crate::Person<'_>".into(), "from"),
        Kind::Flag => ("bool".into(), "from"),
        Kind::Choice { name, .. } => (format!("crate::{name}"), "from"),
    };
    (
        format!("{name}: {rust_type}, "),
        format!("crate::Argument::{constructor}({name}), "),
    )
}

fn choices(declarations: &[Declaration]) -> Result<String> {
    let mut choices = BTreeMap::new();
    for parameter in declarations.iter().flat_map(|it| &it.parameters) {
        if let Kind::Choice { name, keys } = &parameter.kind {
            let first = *choices.entry(name).or_insert(keys);
            ensure!(first == keys, "{name} is both {first:?} and {keys:?}");
        }
    }
    let enums = choices.into_iter().map(|(name, keys)| choice(name, keys));
    Ok(enums.collect())
}

fn choice(name: &str, keys: &[String]) -> String {
    let variant = |key: &String| format!("/// Selects `[{key}]`.\n{},", camel_case(key));
    let variants: String = keys.iter().map(variant).collect();
    format!(
        "/// An argument that selects among the variants of a message.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum {name} {{ {variants} }}
        impl From<{name}> for Argument<'_> {{
            fn from(choice: {name}) -> Self {{ Self::Text({keys:?}[choice as usize]) }}
        }}\n"
    )
}

fn camel_case(key: &str) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    key.split('-').map(capitalised).collect()
}
