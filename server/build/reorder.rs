//! Puts a module's similar functions side by side.
//!
//! Generic code yields many functions that are nearly alike, and gzip finds a repeat only within
//! 32 KB. The new order changes nothing but the functions' numbers.

use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, Parser, Payload, TypeRef,
};

/// The size of a [`Fingerprint`], in 64-bit words.
const WORDS: usize = 32;

/// Returns the module reordered, and without the custom sections, which a browser does not need.
pub fn reorder(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut imported = 0;
    let mut fingerprints = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => fingerprints.push(Fingerprint::of(body.as_bytes())),
            _ => {}
        }
    }

    let order = chain_by_similarity(&fingerprints);
    let mut new_index: Vec<u32> = (0..imported + order.len() as u32).collect();
    for (new, &old) in (imported..).zip(&order) {
        new_index[imported as usize + old] = new;
    }
    let mut module = Module::new();
    Reordering { order, new_index }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

/// Follows each function by the most similar of those that are left.
fn chain_by_similarity(functions: &[Fingerprint]) -> Vec<usize> {
    let mut left: Vec<usize> = (0..functions.len()).collect();
    let mut order = Vec::new();
    let mut next = 0;
    while !left.is_empty() {
        let last = left.swap_remove(next);
        order.push(last);
        let similarity = |&place: &usize| functions[last].similarity(&functions[left[place]]);
        next = (0..left.len()).max_by_key(similarity).unwrap_or(0);
    }
    order
}

/// A bit for each run of three bytes in a function, by its hash.
struct Fingerprint([u64; WORDS]);

impl Fingerprint {
    fn of(code: &[u8]) -> Self {
        let mut words = [0; WORDS];
        for &[a, b, c] in code.array_windows() {
            // Multiplicative hashing, whose upper bits are the well mixed ones.
            let hash = u32::from_le_bytes([a, b, c, 0]).wrapping_mul(0x9e37_79b1) as usize >> 16;
            words[hash / 64 % WORDS] |= 1 << (hash % 64);
        }
        Self(words)
    }

    /// The share of their bits that they have in common, in thousandths.
    fn similarity(&self, other: &Self) -> u32 {
        let (mut in_both, mut in_either) = (0, 1);
        for (own, others) in self.0.iter().zip(&other.0) {
            in_both += (own & others).count_ones();
            in_either += (own | others).count_ones();
        }
        1000 * in_both / in_either
    }
}

struct Reordering {
    /// The module's own functions, in their new order.
    order: Vec<usize>,
    /// By old index, imported functions included.
    new_index: Vec<u32>,
}

impl Reencode for Reordering {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.new_index[old as usize])
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &old in &self.order {
            functions.function(types[old]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for old in self.order.clone() {
            self.parse_function_body(code, bodies[old].clone())?;
        }
        Ok(())
    }

    fn parse_custom_section(
        &mut self,
        _: &mut Module,
        _: CustomSectionReader,
    ) -> Result<(), Error> {
        Ok(())
    }
}
