//! Answers the questions about the tree: its files, and where their names lead.

use crate::engine::jobs::{FindCallees, FindCallers, FindDefinitions, Purpose};
use crate::engine::parts::Parts;
use crate::protocol::{
    CalleesAt, CallersOf, DefinitionsAt, FilesLike, FoldersOf, FunctionAt, MeaningAt, OutlineOf,
    Portion, QuestionId, SkippedFiles,
};
use crate::tree::{
    Callees, Callers, Definitions, FileId, FolderRow, Meaning, OutlineEntry, Skipped, Tree,
    folder_rows,
};

pub type Result<T = ()> = std::result::Result<T, String>;

pub fn tree_and_file<'a>(parts: &'a mut Parts, path: &str) -> Result<(&'a mut Tree, FileId)> {
    let tree = parts.desk.tree()?;
    let file = tree
        .file(path)
        .ok_or_else(|| format!("The open tree has no file {path}."))?;
    Ok((tree, file))
}

pub fn skipped_files(
    parts: &mut Parts,
    SkippedFiles { limit }: SkippedFiles,
) -> Result<Portion<Skipped>> {
    Ok(Portion::first(
        limit,
        parts.desk.tree()?.skipped().iter().cloned(),
    ))
}

pub fn files_like(
    parts: &mut Parts,
    FilesLike { typed, limit }: FilesLike,
) -> Result<Portion<String>> {
    let tree = parts.desk.tree()?;
    let found = tree.find_files(&typed, limit as usize);
    Ok(Portion {
        entries: found
            .files
            .iter()
            .map(|&file| tree.path(file).to_owned())
            .collect(),
        total: found.total as u32,
    })
}

pub fn folders(parts: &mut Parts, FoldersOf { open }: FoldersOf) -> Result<Vec<FolderRow>> {
    Ok(folder_rows(parts.desk.tree()?.catalog(), &open))
}

pub fn outline(
    parts: &mut Parts,
    OutlineOf {
        path,
        filter,
        limit,
    }: OutlineOf,
) -> Result<Portion<OutlineEntry>> {
    let (tree, file) = tree_and_file(parts, &path)?;
    let outline = tree.outline(file, &filter, limit as usize);
    Ok(Portion {
        entries: outline.entries,
        total: outline.total as u32,
    })
}

pub fn function_at(parts: &mut Parts, FunctionAt { at }: FunctionAt) -> Result<Option<String>> {
    let (tree, file) = tree_and_file(parts, &at.path)?;
    Ok(tree.scope_of_line(file, at.line).map(str::to_owned))
}

pub fn meaning_at(parts: &mut Parts, MeaningAt { at }: MeaningAt) -> Result<Option<Meaning>> {
    let (tree, file) = tree_and_file(parts, &at.path)?;
    Ok(Meaning::at(
        tree,
        file,
        at.line,
        at.column.saturating_sub(1) as usize,
    ))
}

pub fn start_definitions(
    parts: &mut Parts,
    id: QuestionId,
    DefinitionsAt { at, limit }: DefinitionsAt,
) -> Result {
    let (tree, file) = tree_and_file(parts, &at.path)?;
    let definitions = Definitions::at(tree, file, at.line, at.column.saturating_sub(1) as usize);
    let name = definitions.as_ref().map_or("a name", Definitions::name);
    let purpose = Purpose::Lookup(id, format!("the definition of {name}"));
    parts.jobs.start(
        purpose,
        FindDefinitions {
            id,
            limit,
            definitions,
        },
    );
    Ok(())
}

pub fn start_callers(
    parts: &mut Parts,
    id: QuestionId,
    CallersOf {
        name,
        in_file,
        limit,
    }: CallersOf,
) -> Result {
    let tree = parts.desk.tree()?;
    let callers = Callers::new(tree, &name, tree.file(&in_file));
    let purpose = Purpose::Lookup(id, format!("the callers of {name}"));
    parts
        .jobs
        .start(purpose, FindCallers { id, limit, callers });
    Ok(())
}

pub fn start_callees(
    parts: &mut Parts,
    id: QuestionId,
    CalleesAt { at, limit }: CalleesAt,
) -> Result {
    let (tree, file) = tree_and_file(parts, &at.path)?;
    let callees = match at.column.checked_sub(1) {
        Some(column) => Callees::at(tree, file, at.line, column as usize),
        None => Callees::of_function_at(tree, file, at.line),
    };
    let purpose = Purpose::Lookup(id, "what is called".to_owned());
    parts
        .jobs
        .start(purpose, FindCallees { id, limit, callees });
    Ok(())
}
