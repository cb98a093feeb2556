//! Cuts starters out of the engine's WebAssembly. A starter is the same program less most of its functions, so the
//! whole can take over its memory at any moment, with all that is open.
//!
//! In place of a function that it lacks, a starter has a stub, which has `static/worker-boot.js` load the whole and
//! then calls that function there. The whole never calls a starter, so it runs as fast as it did before the cut.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use walrus::ir::{self, Visitor};
use walrus::{
    ConstExpr, ElementItems, ElementKind, ExportItem, FunctionBuilder, FunctionId, FunctionKind,
    GlobalId, GlobalKind, Module, ModuleConfig, RawCustomSection, RefType, TableId, ValType,
};

use crate::starter_contents::Contents;

/// The name that the imports of `static/worker-boot.js` go by.
const SHARED: &str = "shared";
const PAGE_BYTES: u64 = 64 << 10;
/// A function of so few instructions is no longer than its stub. Several often share one body, and so one name.
const TINY: u64 = 16;

pub struct Cut<const N: usize> {
    pub whole: Vec<u8>,
    pub starters: [Vec<u8>; N],
}

/// `wasm` must have its functions' names. What comes back has none.
pub fn cut<const N: usize>(wasm: &[u8], contents: [&Contents; N]) -> Result<Cut<N>> {
    let mut lacking = BTreeMap::new();
    let mut starters = [const { Vec::new() }; N];
    for (starter, contents) in starters.iter_mut().zip(contents) {
        *starter = Sharing::parse(wasm)?.into_starter(contents, &mut lacking)?;
    }
    let whole = Sharing::parse(wasm)?.into_whole(&lacking);
    Ok(Cut { whole, starters })
}

/// The engine, with what the whole and a starter have in common made into imports.
struct Sharing {
    module: Module,
    /// The module's own functions. The whole puts them in `table`, in this order.
    functions: Vec<FunctionId>,
    table: TableId,
    /// Where the memory ends at first. A starter's own stack is just below.
    memory_end: i32,
}

impl Sharing {
    fn parse(wasm: &[u8]) -> Result<Self> {
        let mut config = ModuleConfig::new();
        config.generate_name_section(false);
        config.generate_producers_section(false);
        config.function_order(|module, functions| {
            // The most called get the one-byte indices. Like names have like code, which packs best side by side.
            functions.sort_by_key(|it| Reverse(it.uses()));
            let rest = functions.get_mut(32..).unwrap_or_default();
            rest.sort_by_key(|it| &module.funcs.get(it.id()).name);
        });
        let mut module = config.parse(wasm)?;
        ensure!(module.start.is_none(), "the engine starts by itself");
        // The stack comes first in the memory, so its top is its size.
        let stack_bytes = stack_pointers(&module)?[0].1 as u64;

        let memory = module.memories.get_mut(module.get_memory_id()?);
        memory.import = Some(module.imports.add(SHARED, "memory", memory.id()));
        memory.initial += stack_bytes.div_ceil(PAGE_BYTES);
        let pages = memory.initial;

        let references = (module.tables.iter_mut())
            .find(|table| table.element_ty == RefType::EXTERNREF)
            .context("the engine has no table of references")?;
        references.import = Some(module.imports.add(SHARED, "references", references.id()));
        let references = references.initial;

        let functions = Vec::from_iter(module.funcs.iter_local().map(|(id, _)| id));
        let count = functions.len() as u64;
        let (table, _) =
            module.add_import_table(SHARED, "functions", false, count, None, RefType::FUNCREF);
        let layout = json!({ "pages": pages, "references": references, "functions": count });
        add_section(&mut module, "layout", &layout);
        Ok(Self {
            module,
            functions,
            table,
            memory_end: i32::try_from(pages * PAGE_BYTES)?,
        })
    }

    fn into_whole(mut self, lacking: &BTreeMap<usize, String>) -> Vec<u8> {
        let (table, offset) = (self.table, constant(0));
        let items = ElementItems::Functions(self.functions);
        (self.module.elements).add(ElementKind::Active { table, offset }, items);
        add_section(&mut self.module, "lacking", &json!(lacking));
        self.module.emit_wasm()
    }

    /// Adds the name of each stub to `lacking`, under its place in the table.
    fn into_starter(
        mut self,
        contents: &Contents,
        lacking: &mut BTreeMap<usize, String>,
    ) -> Result<Vec<u8>> {
        let module = &mut self.module;
        // The whole may be called while the starter's stacks are in use.
        let [(in_memory, _), (in_references, top)] = stack_pointers(module)?;
        for (pointer, top) in [(in_memory, self.memory_end), (in_references, top / 2)] {
            module.globals.get_mut(pointer).kind = GlobalKind::Local(constant(top));
        }
        let stubs = stubs(module, contents);
        ensure!(!stubs.is_empty(), "the engine's functions have no names");
        let signature = module.types.add(&[ValType::I32], &[]);
        let (need_whole, _) = module.add_import_func(SHARED, "needWhole", signature);
        for (place, &id) in self.functions.iter().enumerate() {
            if !stubs.contains(&id) {
                continue;
            }
            let function = module.funcs.get_mut(id);
            // Without their names, the stubs are put side by side.
            lacking.extend(function.name.take().map(|name| (place, name)));
            let (signature, arguments) = (function.ty(), function.kind.unwrap_local().args.clone());
            let ty = module.types.get(signature).clone();
            let mut stub = FunctionBuilder::new(&mut module.types, ty.params(), ty.results());
            let mut body = stub.func_body();
            body.i32_const(place as i32).call(need_whole);
            for &argument in &arguments {
                body.local_get(argument);
            }
            body.i32_const(place as i32);
            body.call_indirect(signature, self.table);
            function.kind = FunctionKind::Local(stub.local_func(arguments));
        }
        walrus::passes::gc::run(module);
        Ok(module.emit_wasm())
    }
}

/// The pointers of the two stacks, which grow down, and their first values. One stack is in the memory, and the
/// other in the table of references. Any other global that changes would be lost when the whole takes over.
fn stack_pointers(module: &Module) -> Result<[(GlobalId, i32); 2]> {
    let changing = module.globals.iter().filter(|global| global.mutable);
    let pointers = changing.map(|global| match global.kind {
        GlobalKind::Local(ConstExpr::Value(ir::Value::I32(top))) => Some((global.id(), top)),
        _ => None,
    });
    (Option::from_iter(pointers).and_then(|pointers: Vec<_>| pointers.try_into().ok()))
        .context("the engine has other globals than its two stack pointers")
}

fn constant(value: i32) -> ConstExpr {
    ConstExpr::Value(ir::Value::I32(value))
}

fn add_section(module: &mut Module, name: &str, content: &Value) {
    let (name, data) = (name.to_owned(), content.to_string().into_bytes());
    module.customs.add(RawCustomSection { name, data });
}

/// The functions that are left out, and that what is kept can still call.
fn stubs(module: &Module, contents: &Contents) -> HashSet<FunctionId> {
    let mut reached = Vec::from_iter(entry_points(module));
    let (mut kept, mut stubs) = (HashSet::new(), HashSet::new());
    while let Some(id) = reached.pop() {
        let function = module.funcs.get(id);
        let FunctionKind::Local(body) = &function.kind else {
            continue;
        };
        let name = function.name.as_deref().unwrap_or_default();
        if contents.leaves_out(name) && body.size() > TINY {
            stubs.insert(id);
        } else if kept.insert(id) {
            ir::dfs_in_order(&mut Callees(&mut reached), body, body.entry_block());
        }
    }
    stubs
}

/// What the browser calls, and whatever can be called through a pointer.
fn entry_points(module: &Module) -> impl Iterator<Item = FunctionId> {
    let exported = (module.exports.iter()).filter_map(|export| match export.item {
        ExportItem::Function(id) => Some(id),
        _ => None,
    });
    let pointed_to = (module.elements.iter()).flat_map(|element| match &element.items {
        ElementItems::Functions(ids) => &ids[..],
        ElementItems::Expressions(..) => &[],
    });
    exported.chain(pointed_to.copied())
}

struct Callees<'a>(&'a mut Vec<FunctionId>);

impl Visitor<'_> for Callees<'_> {
    fn visit_function_id(&mut self, &id: &FunctionId) {
        self.0.push(id);
    }
}
