//! Takes out of a WebAssembly module what a browser never uses.

use anyhow::{Result, ensure};
use walrus::Module;
use walrus::ir::{Instr, InstrSeq, VisitorMut, dfs_pre_order_mut};

/// Imports are named by hashes, which do not compress and stand in both files. Returns the script,
/// renamed to match.
pub fn shorten_imports(module: &mut Module, script: &str) -> Result<String> {
    let mut script = script.to_owned();
    for (index, import) in module.imports.iter_mut().enumerate() {
        let key = format!("{}:", import.name);
        ensure!(
            script.matches(&key).count() == 1,
            "the script does not define {} exactly once",
            import.name
        );
        import.name = format!("i{index}");
        script = script.replace(&key, &format!("{}:", import.name));
    }
    Ok(script)
}

/// A panic ends in a trap, after wording a message that a release build never shows. This goes
/// straight to the trap.
pub fn trap_at_once(module: &mut Module) {
    for (_, function) in module.funcs.iter_local_mut() {
        let entry = function.entry_block();
        dfs_pre_order_mut(&mut Shortcut, function, entry);
    }
    walrus::passes::gc::run(module);
}

struct Shortcut;

impl VisitorMut for Shortcut {
    /// Drops the straight run of code that leads to a trap.
    fn start_instr_seq_mut(&mut self, code: &mut InstrSeq) {
        if let Some(((Instr::Unreachable(_), _), before)) = code.instrs.split_last() {
            let run = before
                .iter()
                .rev()
                .take_while(|(instruction, _)| is_straight(instruction))
                .count();
            let trap = before.len();
            code.instrs.drain(trap - run..trap);
        }
    }
}

fn is_straight(instruction: &Instr) -> bool {
    use Instr::{
        Binop, Call, Const, Drop, GlobalGet, GlobalSet, Load, LocalGet, LocalSet, LocalTee, Store,
        Unop,
    };
    matches!(
        instruction,
        Binop(_)
            | Call(_)
            | Const(_)
            | Drop(_)
            | GlobalGet(_)
            | GlobalSet(_)
            | Load(_)
            | LocalGet(_)
            | LocalSet(_)
            | LocalTee(_)
            | Store(_)
            | Unop(_)
    )
}
