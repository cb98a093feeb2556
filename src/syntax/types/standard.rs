//! What the templates of C++'s standard library hold and give, since a tree lacks their headers.

use std::rc::Rc;

use super::type_set::{Type, Types, addressed, of_tag};

fn is_map(template: &str) -> bool {
    template.ends_with("map") || template.ends_with("Map")
}

/// Which argument of a template is what it holds, from 0.
pub fn held_argument(template: &str) -> usize {
    usize::from(is_map(template))
}

/// `template<T>`, given the types of what it holds.
pub fn holding(template: &str, held: Types) -> Types {
    let element = Some(Rc::new(held));
    of_tag(template.into())
        .into_iter()
        .map(|one| Type {
            element: element.clone(),
            ..one
        })
        .collect()
}

/// What `make_unique<T>(…)` and its like return.
pub fn made_by(function: &str, argument: Types) -> Option<Types> {
    matches!(function, "make_unique" | "make_shared" | "make_optional")
        .then(|| holding("unique_ptr", argument))
}

/// The type of a template's `iterator`, which for a map leads to a pair.
pub fn iterator_of(container: &Type) -> Types {
    match is_map(container.tag()) {
        true => addressed(holding("map", container.elements())),
        false => addressed(container.elements()),
    }
}

/// What a template's member gives, once it is called if it is a method.
pub fn result_of(container: &Type, member: &str) -> Types {
    match member {
        "front" | "back" | "at" | "top" | "value" => container.elements(),
        "second" if is_map(container.tag()) => container.elements(),
        "get" | "data" | "release" | "lock" => addressed(container.elements()),
        "begin" | "end" | "cbegin" | "cend" | "rbegin" | "find" | "lower_bound" | "upper_bound" => {
            iterator_of(container)
        }
        _ => Types::new(),
    }
}
